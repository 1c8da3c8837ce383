import shutil
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from django.core.management import CommandError
from django.test import Client

from analytics.models import Site
from blogrec.blog.models import Post
from blogrec.mirror.models import Original
from blogrec.transfer.models import ImportedPost
from tests.factories import command, make_post, make_user
from tests.mirror.blog import BREAD, write_blog
from tests.pages import signed_in

pytestmark = pytest.mark.django_db
ORIGIN = "https://blog.example"
BLOG = f"{ORIGIN}/notes/"
RYE, WHEAT = f"{BLOG}2024/rye-bread-day-1/", f"{BLOG}2024/wheat-ibread/"
BUNS = f"{BLOG}2024/%E9%9D%A2%E5%8C%85-buns/"


@pytest.fixture
def folder(tmp_path):
    return write_blog(tmp_path / "blog", BLOG)


@pytest.fixture
def mirrored(folder):
    Site.objects.create(host="blog.example")
    command("import_posts", folder, "--author", "ann", "--mirror", BLOG.rstrip("/"))


def ask(route, url=RYE, origin=ORIGIN, client=None, headers=None, **values):
    client = client or Client(enforce_csrf_checks=True)
    send = client.post if route == "read" else client.get
    headers = (headers or {}) | ({"Origin": origin} if origin else {})
    return send(f"/embed/{route}/", {"url": url, **values}, headers=headers)


def canonical(key):
    page = Client().get(Post.objects.get(key=key).get_absolute_url()).text
    return BeautifulSoup(page, "lxml").find(rel="canonical")["href"]


def test_pages_get_only_their_own_public_posts(mirrored):
    own = make_post("Bread made here", body=f"{BREAD} Caraway suits rye.")
    command("run_job", "recommend")
    command("run_job", "search-index")
    owner = signed_in(make_user("boss", is_staff=True, is_superuser=True))

    def urls(route, name, **values):
        return {one["url"] for one in ask(route, client=owner, **values).json()[name]}

    assert urls("page", "related") == {WHEAT, BUNS}
    assert urls("page", "related", url=f"{BLOG}2024/Rye-Bread-Day-1/index.html") == {WHEAT, BUNS}
    assert urls("search", "results", q="sourdough") == {RYE, WHEAT, BUNS}
    assert "sourdough" in ask("search", q="sourdogh").json()["note"]
    Post.objects.filter(key="posts/wheat").update(status="private")
    assert urls("page", "related") == {BUNS}
    assert urls("search", "results", q="sourdough") == {RYE, BUNS}
    hidden = ask("page", WHEAT, client=owner, lang="zh-CN").json()
    assert (hidden["is_post"], hidden["related"], hidden["labels"]["search"]) == (False, [], "搜索")

    assert canonical("posts/rye") == RYE
    assert canonical(own.key) == f"http://testserver{own.get_absolute_url()}"
    assert Client().get("/sitemap.xml").text.count("/posts/") == 1
    sources = owner.get("/dashboard/sources/").text
    assert "http://testserver/static/mirror/embed.js" in sources
    assert "blog.example</strong> · 5 posts</p>" in sources


def test_only_listed_sites_get_cors_and_never_with_credentials(mirrored):
    Site.objects.create(host="other.example")
    for route in ("page", "search", "read"):
        values = {"q": "rye", "reader": "a" * 32}
        answer = ask(route, **values)
        assert answer.status_code in (200, 204) and not answer.cookies
        cors = {name: value for name, value in answer.items() if name.startswith("Access-Control")}
        assert cors == {"Access-Control-Allow-Origin": ORIGIN}
        for origin in ("https://unlisted.example", "https://blog.example.unlisted.example", "null"):
            refusal = ask(route, origin=origin, **values)
            assert refusal.status_code == 403 and "Access-Control-Allow-Origin" not in refusal
        assert ask(route, origin="https://other.example", **values).status_code == 403
        assert ask(route, "https://unlisted.example/", origin=None, **values).status_code == 403
        for url in ("", "javascript:a", "https://[", "https://a\0/", ORIGIN + "/a" * 2000):
            assert ask(route, url, **values).status_code == 400
    other = ask("search", "https://other.example/", "https://other.example", q="rye")
    assert other.json()["results"] == []
    for path in ("/api/v1/posts/", "/api/v1/me/", "/"):
        assert "Access-Control-Allow-Origin" not in Client().get(path, headers={"Origin": ORIGIN})


def test_reads_count_once_and_five_an_address(mirrored):
    def readers():
        return Post.objects.get(key="posts/rye").reader_count

    for headers in ({"DNT": "1"}, {"Sec-GPC": "1"}, {"User-Agent": "Googlebot/2.1"}):
        ask("read", reader="f" * 32, headers=headers)
    assert readers() == 0
    for number in (1, 1, 2):
        ask("read", reader=f"{number:032}")
    assert readers() == 2
    for number in range(3, 10):
        ask("read", reader=f"{number:032}")
    assert readers() == 5
    ask("read", reader="e" * 32, client=Client(REMOTE_ADDR="192.0.2.7"))
    assert readers() == 6


def test_later_imports_follow_the_blog(mirrored, folder, django_capture_on_commit_callbacks):
    assert canonical("posts/rye") == RYE
    (folder / "hugo.toml").write_text(f'baseURL = "{BLOG}"\nuglyURLs = true\n')
    (folder / "content/posts/mars.md").unlink()
    command("import_posts", folder)
    command("import_posts", folder, "--mirror", BLOG, "--dry-run")
    command("import_posts", folder / "content/posts/moon.md", "--mirror", BLOG)
    assert (canonical("posts/rye"), Original.objects.count()) == (RYE, 7)
    with django_capture_on_commit_callbacks(execute=True):
        command("import_posts", folder, "--mirror", BLOG)
    assert canonical("posts/rye") == f"{BLOG}posts/rye.html"

    owner = signed_in(make_user("boss", is_staff=True, is_superuser=True))
    chosen = list(Original.objects.values_list("pk", flat=True))
    with django_capture_on_commit_callbacks(execute=True):
        fields = {"action": "delete_selected", "_selected_action": chosen, "post": "yes"}
        owner.post("/admin/mirror/original/", fields)
    assert canonical("posts/rye").startswith("http://testserver/")


def test_a_deleted_post_is_hidden_until_its_file_is_back(
    mirrored, folder, django_capture_on_commit_callbacks
):
    def public(path=folder, *options):
        with django_capture_on_commit_callbacks(execute=True):
            command("import_posts", path, "--mirror", BLOG, *options)
        page = Client().get("/api/v1/posts/").json()
        assert page["count"] == len(page["results"])
        return {post["title"] for post in page["results"]}

    make_post("Written here")
    # As the first release left it.
    ImportedPost.objects.filter(post__key="posts/mars").update(post_digest="")
    everything, mars = public(), Post.objects.get(key="posts/mars")
    for name in ("mars", "moon"):
        (folder / f"content/posts/{name}.md").unlink()
    assert public(folder, "--dry-run") == public(folder / "content/posts") == everything
    assert public() == public() == everything - {"Mars", "The moon"}
    assert Client().get(mars.get_absolute_url()).status_code == 404
    assert Post.objects.get(pk=mars.pk).body == mars.body
    # Its author wants this one here all the same.
    moon = Post.objects.get(key="posts/moon")
    with django_capture_on_commit_callbacks(execute=True):
        signed_in(moon.author).post(f"/me/posts/{moon.slug}/publish/")
    assert public() == everything - {"Mars"}
    assert public(write_blog(folder, BLOG)) == everything
    assert canonical("posts/mars") == f"{BLOG}2024/mars/"

    for name in ("mars", "moon", "rye", "wheat"):
        (folder / f"content/posts/{name}.md").unlink()
    assert public() == everything
    assert canonical("posts/rye") == RYE


def test_the_upload_page_and_api_take_a_mirror(folder, api):
    boss = make_user("boss", is_staff=True, is_superuser=True)
    owner, archive = signed_in(boss), Path(shutil.make_archive(folder, "zip", folder))
    with archive.open("rb") as file:
        plan = owner.post("/me/import/", {"file": file, "mirror": BLOG, "dry_run": 1}).text
    assert not Original.objects.exists()
    fields = BeautifulSoup(plan, "lxml").select("form.transfer input")
    owner.post("/me/import/", {field["name"]: field.get("value", "") for field in fields})
    assert canonical("posts/buns") == BUNS
    for mirror, status in (("javascript:a", 400), ("https://New.example", 200)):
        with archive.open("rb") as file:
            answer = api(boss).post("import/", {"file": file, "mirror": mirror}, "multipart")
        assert answer.status_code == status
    assert Original.objects.filter(url="https://new.example/2024/mars/").exists()


def test_what_cannot_be_mirrored_stores_nothing(folder):
    for address in (
        "blog.example",
        "ftp://blog.example/",
        "https://a:b@blog.example/",
        f"{BLOG}?a",
    ):
        with pytest.raises(CommandError, match="front page"):
            command("import_posts", folder, "--mirror", address)
    (lines := folder.with_name("posts.jsonl")).write_text(
        '{"id": "a", "title": "A", "text": "B"}\n'
    )
    with pytest.raises(CommandError, match="needs a Hugo or Hexo folder"):
        command("import_posts", lines, "--mirror", BLOG)
    assert not Post.objects.exists()
