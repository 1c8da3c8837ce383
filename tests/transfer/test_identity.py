"""An import overwrites nothing and gives nothing away."""

import json
import re
import zipfile
from importlib import import_module

import pytest
from django.apps import apps
from django.core.management import CommandError

from blogrec.accounts.models import User
from blogrec.blog.actions import update_post
from blogrec.blog.models import Post
from blogrec.comments.models import Comment
from blogrec.transfer.models import ImportedPost, PostImport
from tests.factories import make_post, make_user
from tests.transfer.files import comment, item, page, wordpress, zipped


def posts(*fields):
    return sorted(Post.objects.values_list(*fields or ["author__username", "body"]))


@pytest.fixture(params=["today's", "the first release's"])
def export(request, run, tmp_path):
    def export(change=lambda text: text):
        run("export_posts", path := tmp_path / "site.zip")
        with zipfile.ZipFile(path) as archive:
            files = {name: change(archive.read(name).decode()) for name in archive.namelist()}
        if request.param != "today's":
            new_fields = re.compile(r"^(updated|blogrec_site): .*\n", re.M)
            files = {name: new_fields.sub("", text) for name, text in files.items()}
        path.write_bytes(zipped(files))
        return path

    return export


@pytest.mark.parametrize("second_author", ["li", "wang"])
@pytest.mark.parametrize("status", ["published", "draft"])
def test_another_sites_post_of_the_same_title(run, export, settings, second_author, status):
    make_post("读书笔记", author=make_user("li"), body="Theirs", status=status)
    archive = export()
    User.objects.all().delete()
    settings.SECRET_KEY = "another site's"
    make_post("读书笔记", author=make_user(second_author), body="Ours", status=status)
    for added in (1, 0):
        assert f"{added} added, 0 updated" in run("import_posts", archive, "--author=li")
    assert posts() == sorted([("li", "Theirs"), (second_author, "Ours")])


def test_an_old_export_undoes_nothing(run, export):
    ann = make_user("ann")
    rewritten, hidden = make_post("One", author=ann), make_post("Two", author=ann)
    Comment.objects.create(post=hidden, guest_name="Seller", body="Buy")
    archive = export()
    update_post(rewritten, title="Better", body="Rewritten")
    update_post(hidden, status="private")
    Comment.objects.all().delete()
    before = posts("title", "body", "status")
    for _ in range(2):
        summary = run("import_posts", archive)
        assert "changed here:\n  Better (site:one)\n  Two (site:two)\n" in summary
        assert posts("title", "body", "status") == before and not Comment.objects.exists()


@pytest.mark.parametrize("export", ["today's"], indirect=True)
def test_an_export_can_be_edited_and_imported(run, export):
    make_post("One", body="Colour", status="draft")
    summary = run("import_posts", export(lambda text: text.replace("Colour", "Color")))
    assert "updated:\n  One (site:one)" in summary and posts("body") == [("Color",)]


@pytest.mark.parametrize("config", ["", 'baseURL = "https://{}.example"'])
def test_two_blogs_have_a_page_of_one_name_title_and_date(load_folder, config):
    def load(blog, text):
        about = page(text, title="About", date="2020-01-01", author="me")
        files = {"hugo.toml": config.format(blog), "content/about/index.md": about}
        return load_folder(files, folder=blog)

    load("one", "I cook")
    assert "1 added" in load("two", "I sail")
    assert "updated:\n  About (about~" in load("two", "I sail and fish")
    assert "1 unchanged" in load("one", "I cook")
    assert posts("body") == [("I cook",), ("I sail and fish",)]


def test_a_moved_folder_is_known_by_its_other_posts(load_folder):
    files = {f"{name}.md": page(f"On {name}", title=name) for name in "abc"}
    load_folder(files)
    summary = load_folder(files | {"c.md": page("New", title="c")}, folder="moved")
    assert "0 added, 1 updated, 2 unchanged" in summary


def test_source_keeps_two_files_ids_apart(run, write):
    for name in "ab":
        line = json.dumps({"id": 1, "title": "Hi", "text": name})
        summary = run("import_posts", write("posts.jsonl", line), f"--source={name}")
    assert posts("body") == [("a",), ("b",)] and "\n  1 → 1~" in summary


@pytest.mark.parametrize("is_from_first_release", [False, True])
def test_edits_here_win_and_the_rest_follows_its_files(load_folder, is_from_first_release):
    def load(text, **more):
        fields = {"date": "2020-01-01", "tags": "[z, a]", "author": "ann"}
        files = {f"source/_posts/{n}.md": page(text, title=n, **fields, **more) for n in "abc"}
        return load_folder(files | {"_config.yml": "url: https://ann.example"})

    load("First")
    if is_from_first_release:
        ImportedPost.objects.update(source="", name="", author="", post_digest="", run=None)
        import_module("blogrec.transfer.migrations.0004_names_in_sources").name_by_key(apps, None)
    User.objects.update(password="set since")
    update_post(Post.objects.get(key="a"), body="Mine")
    update_post(Post.objects.get(key="b"), status="private")
    summary = load("Second")
    assert "updated:\n  b (b)\n  c (c)\n" in summary and "changed here:\n  a (a)\n" in summary
    assert posts("key", "body", "status") == [
        ("a", "Mine", "published"),
        ("b", "Second", "private"),
        ("c", "Second", "published"),
    ]
    load("Second", published="false")
    assert posts("key", "status") == [("a", "draft"), ("b", "private"), ("c", "draft")]


SECRET = {"a.md": page("Secret", author="mei", private=1)}


@pytest.mark.parametrize("flags", [[], ["--dry-run"], ["--author=other"]])
def test_a_registered_name_gets_nothing_unasked(load_folder, flags):
    make_user("mei")
    with pytest.raises(CommandError, match=r"'mei' exists.*--map mei=mei"):
        load_folder(SECRET, *flags)
    assert not Post.objects.exists()


@pytest.mark.parametrize(
    ("flag", "owner"), [("--author=mei", "mei"), ("--map=mei=mei", "mei"), ("--map=mei=lin", "lin")]
)
def test_a_named_account_gets_the_blogs_posts_from_then_on(load_folder, flag, owner):
    make_user("mei")
    make_user("lin")
    assert re.search(f"matched:\n  .*{owner}\n", load_folder(SECRET, flag))
    assert "1 added, 0 updated" in load_folder({"b.md": page("Later", author="mei")})
    assert posts() == [(owner, "Later"), (owner, "Secret")]


def test_map_moves_posts_that_were_imported_before(load_folder):
    load_folder(SECRET)
    make_user("lin")
    assert "1 updated" in load_folder(SECRET, "--map=mei=lin")
    assert "1 unchanged" in load_folder(SECRET) and posts() == [("lin", "Secret")]


@pytest.mark.parametrize(
    ("flags", "problem"),
    [
        (["--map=mei=nobody"], "no account 'nobody'"),
        (["--map=may=MEI"], "no author is named 'may'. The authors are: mei"),
        (["--map=mei"], "expected OLD=USERNAME"),
        ([], "only in case or width.*--map mei=MEI"),
    ],
)
def test_an_unclear_account_stops_the_import(load_folder, flags, problem):
    make_user("MEI")
    with pytest.raises(CommandError, match=problem):
        load_folder(SECRET, *flags)


def test_a_commenter_whose_name_is_registered_becomes_a_guest(run, write):
    make_user("ann")
    export = wordpress(item(1, inside=comment(1, "Hi", user_id=7, author="Ann")))
    export = export.replace("<dc:creator>ann", "<dc:creator>bob")
    run("import_posts", write("export.xml", export))
    assert Comment.objects.values_list("author", "guest_name").get() == (None, "Ann")


def test_taking_back_spares_what_was_done_here(load_folder, run):
    authors = {"a": "ann", "b": "ann", "c": "ann", "d": "bob"}
    files = {f"{name}.md": page(name, author=author) for name, author in authors.items()}
    number = re.search(r"undo_import posts (\d+)", load_folder(files))[1]
    load_folder({"e.md": "Later"}, folder="other")
    update_post(Post.objects.get(key="a"), body="Mine")
    Comment.objects.create(post=Post.objects.get(key="b"), guest_name="Reader", body="Nice")
    assert "Removed 2 posts and 1 users" in run("undo_import", "posts", number)
    assert posts("key") == [("a",), ("b",), ("e",)] and User.objects.get().username == "ann"
    with pytest.raises(CommandError, match="no import"):
        run("undo_import", "posts", number)


def test_taking_back_in_the_admin_site(load_folder, client):
    load_folder(SECRET)
    url = f"/admin/transfer/postimport/{PostImport.objects.get().pk}/delete/"
    client.force_login(make_user(is_staff=True))
    assert client.post(url, {"post": "yes"}).status_code == 403
    client.force_login(make_user("boss", is_staff=True, is_superuser=True))
    assert "the posts that it added" in client.get(url).text
    client.post(url, {"post": "yes"})
    assert not Post.objects.exists() and not PostImport.objects.exists()


def test_two_spellings_of_a_new_name_are_one_author(load_folder):
    authors = {"a": "Mei", "b": "mei", "c": "mei"}
    summary = load_folder({f"{name}.md": page(name, author=one) for name, one in authors.items()})
    assert "became one account:\n  Mei → mei" in summary
    assert User.objects.get().posts.count() == 3


def test_a_site_that_the_first_release_took_for_a_plain_folder(load_folder):
    files = {
        "README.md": "Hi",
        "site/content/posts/a.md": page("Mine", title="A", date="2020-01-01"),
    }
    load_folder(files)
    ImportedPost.objects.update(source="", post_digest="")
    assert "0 added, 1 updated" in load_folder({"site/hugo.toml": 'ignoreFiles = ["a.md"]'})
    assert Post.objects.get(key="site/content/posts/a").status == "draft"
    assert "0 added, 0 updated, 1 unchanged" in load_folder({})
