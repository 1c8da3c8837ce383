import zipfile
from datetime import UTC, datetime

import pytest
from django.core.management import CommandError
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from blogrec.accounts.models import User
from blogrec.blog.models import Post
from blogrec.blog.uploads import save_image
from blogrec.comments.models import Comment
from blogrec.core.images import prepare_image, stored_image_path
from blogrec.transfer.models import Redirect
from tests.factories import make_post, make_user
from tests.transfer.files import picture, tags_of

FIELDS = [
    *["key", "slug", "title", "body", "html", "status", "audience", "is_page", "summary", "cover"],
    *["published_at", "author__username", "author__nickname", "category__name", "comment_count"],
]


def everything():
    comments = ["post__key", "parent__body", "author__username", "guest_name", "body", "status"]
    return (
        set(Post.objects.values_list(*FIELDS)),
        {post.key: tags_of(post) for post in Post.objects.all()},
        set(Comment.objects.values_list(*comments, "created_at")),
        set(Redirect.objects.values_list("path", "post__key")),
    )


@pytest.fixture
def site(db):
    ann = make_user("ann", nickname="安")
    url = save_image(prepare_image(picture()), ann).url
    body = f"\n---\ntitle: no\n---\n![]({url}) {{{{< youtube x >}}}} [Up](#top)\n\n"
    when = datetime(2020, 5, 1, 8, 0, 0, 123456, tzinfo=UTC)
    fields = {"body": body, "tags": ["C#", "数据库", "null"], "summary": "Short", "cover": url}
    post = make_post("1.10: 🎉", author=ann, category="A, B", published_at=when, **fields)
    first = Comment.objects.create(post=post, guest_name="Guest", body="First")
    Comment.objects.create(post=post, author=make_user("bob"), parent=first, body="Reply")
    Comment.objects.create(post=post, guest_name="Other", body="Waiting", status="held")
    Redirect.objects.create(post=post, path="/2020/100%25_Old/")
    for status in set(Post.Status.values) - {"published"}:
        other = make_post("你好", status="friends")
        other.status = status
        other.save()
    Post.objects.filter(pk=make_post("About", body="").pk).update(is_page=True, author=None)
    return post


def test_an_export_fills_an_empty_site_with_the_same_posts(site, run, tmp_path):
    before, image = everything(), stored_image_path(site.cover)
    run("export_posts", tmp_path / "site.zip")
    Post.objects.all().delete()
    User.objects.all().delete()
    image.unlink()
    run("import_posts", tmp_path / "site.zip")
    assert everything() == before
    assert image.read_bytes() == prepare_image(picture()).data


def test_an_export_changes_nothing_on_its_own_site(site, run, tmp_path):
    before = everything()
    run("export_posts", tmp_path / "site.zip")
    summary = run("import_posts", tmp_path / "site.zip")
    assert "0 added, 0 updated" in summary and "New:" not in summary
    assert everything() == before


def test_a_users_export_holds_only_their_work(site, run, tmp_path):
    run("export_posts", tmp_path / "ann.zip", "--user=ann")
    with zipfile.ZipFile(tmp_path / "ann.zip") as archive:
        image, text, comments = archive.namelist()
        assert text == "posts/1-10-🎉.md" and f"![](../{image})" in archive.read(text).decode()
        assert b"Reply" in archive.read(comments) and b"Waiting" not in archive.read(comments)


def test_an_unknown_user_or_an_existing_file_is_refused(run, write, tmp_path):
    with pytest.raises(CommandError, match="no user 'nobody'"):
        run("export_posts", tmp_path / "a.zip", "--user=nobody")
    with pytest.raises(CommandError, match="exists"):
        run("export_posts", write("kept.zip", "Mine"))
    assert (tmp_path / "kept.zip").read_text() == "Mine"


names = st.text("aA1.-#:'\"[]{},&*!%~/ 你🎉", min_size=1, max_size=8).map(str.split).filter(bool)


@settings(max_examples=20, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(names.map(" ".join), st.lists(names.map(" ".join), max_size=3), st.text("a-+:\n `{%"))
def test_any_post_survives_the_round_trip(run, tmp_path, title, tags, body):
    Post.objects.all().delete()
    make_post(title, tags=tags, body=body)
    before, archive = everything(), tmp_path / "any.zip"
    archive.unlink(missing_ok=True)
    run("export_posts", archive)
    Post.objects.all().delete()
    run("import_posts", archive, "--author=writer")
    assert everything() == before
