"""A post's earlier versions."""

import io
import json
import zipfile

import pytest
from django.contrib.auth.models import Permission

from blogrec.blog import models
from blogrec.blog.actions import update_post
from blogrec.blog.models import Post, Revision
from tests.factories import PASSWORD, command, make_post, make_user
from tests.pages import signed_in, titles

pytestmark = pytest.mark.django_db


def versions(post):
    answer = signed_in(post.author).get(f"/api/v1/posts/{post.pk}/revisions/").json()
    return [(version["title"], version["body"]) for version in answer["results"]]


def test_every_way_of_changing_a_post_keeps_the_version_before(tmp_path):
    def import_text(text):
        record = {"id": "p", "title": "A", "text": text, "author": "ann"}
        (tmp_path / "a.jsonl").write_text(json.dumps(record))
        command("import_posts", tmp_path / "a.jsonl")

    import_text("imported")
    import_text("again")
    post = Post.objects.get()
    author, boss = signed_in(post.author), signed_in(make_user(is_staff=True, is_superuser=True))
    author.post("/me/posts/a/edit/", {"title": "A", "body": "editor"})
    author.patch(f"/api/v1/posts/{post.pk}/", {"title": "B"}, "application/json")
    author.patch(f"/api/v1/posts/{post.pk}/", {"summary": "No new version"}, "application/json")
    fields = {"title": "B", "body": "admin", "status": "published", "author": post.author_id}
    boss.post(f"/admin/blog/post/{post.pk}/change/", fields)
    assert versions(post) == [("B", "editor"), ("A", "editor"), ("A", "again"), ("A", "imported")]
    assert titles(author.get("/me/posts/a/revisions/")) == ["B", "B", "A", "A", "A"]


def test_only_the_latest_are_kept(monkeypatch):
    monkeypatch.setattr(models, "REVISIONS_KEPT", 2)
    other, post = update_post(make_post("Other"), title="Renamed"), make_post(body="0")
    for text in "1234":
        update_post(post, body=text)
    assert [body for _, body in versions(post)] == ["3", "2"]
    assert len(versions(other)) == 1


def test_comparing_and_restoring_in_pages(client):
    post = make_post("游记", slug="trip", body="我们周六去了杭州。", tags=["旅行"])
    update_post(update_post(post, body="我们周日去了杭州。"), body="我们周日去了苏州。")
    author, url = signed_in(post.author), "/me/posts/trip/revisions/1/"
    assert (
        "我们周<del>六</del><ins>日</ins>去了<del>杭</del><ins>苏</ins>州。" in author.get(url).text
    )
    assert "我们周<del>六</del><ins>日</ins>去了杭州。" in author.get(url, {"to": 2}).text
    assert author.get(url, {"to": 9}).status_code == 404

    assert "changed elsewhere" in author.post(f"{url}restore/", {"revision": 2}, follow=True).text
    assert "苏州" in client.get("/posts/trip/").text
    author.post(f"{url}restore/", {"revision": 3})
    assert "<p>我们周六去了杭州。</p>" in client.get("/posts/trip/").text
    assert versions(post)[0] == ("游记", "我们周日去了苏州。")
    assert post.tags.get().name == "旅行"


def test_comparing_and_restoring_in_the_api():
    post = update_post(make_post(body="It was good", status="draft"), body="It was great")
    author, url = signed_in(post.author), f"/api/v1/posts/{post.pk}/revisions/1/"
    pieces = [("same", "It was "), ("removed", "good"), ("added", "great")]
    assert author.get(f"{url}compare/").json() == {
        "title": [],
        "body": [{"kind": kind, "text": text} for kind, text in pieces],
    }
    assert author.post(f"{url}restore/", {"revision": 1}).status_code == 409
    restored = author.post(f"{url}restore/").json()
    assert (restored["html"], restored["status"]) == ("<p>It was good</p>\n", "draft")
    assert author.get(url.replace("/1/", f"/{'9' * 30}/")).status_code == 404


def test_in_the_admin_site_they_are_for_staff_who_may_change_posts():
    post = update_post(make_post(body="Withdrawn"), body="Public")
    staff = make_user(is_staff=True)
    pages = [
        f"/admin/blog/revision/?post={post.pk}",
        f"/admin/blog/revision/{post.revisions.get().pk}/change/",
    ]
    for permissions, status in [(["view_post", "view_revision"], 403), (["change_post"], 200)]:
        staff.user_permissions.set(Permission.objects.filter(codename__in=permissions))
        assert [signed_in(staff).get(page).status_code for page in pages] == [status] * 2


def test_they_are_in_the_users_data_and_go_with_the_post_or_account():
    user = make_user()
    posts = [update_post(make_post(name, author=user), body="New") for name in ("One", "Two")]
    update_post(make_post("Another's"), body="New")
    author = signed_in(user)
    download = author.post("/api/v1/me/data/", {"password": PASSWORD})
    with zipfile.ZipFile(io.BytesIO(b"".join(download.streaming_content))) as archive:
        rows = json.loads(archive.read("data/blog.revision.post.json"))
    assert {row["post"]: row["body"] for row in rows} == {
        "one": "Text of One",
        "two": "Text of Two",
    }
    author.delete(f"/api/v1/posts/{posts[0].pk}/")
    assert Revision.objects.count() == 2
    author.post("/api/v1/me/delete/", {"password": PASSWORD})
    assert Revision.objects.get().title == "Another's"
