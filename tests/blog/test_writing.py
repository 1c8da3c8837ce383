from urllib.parse import unquote

import pytest
from django.db import OperationalError
from django.test import Client

from blogrec.blog.models import Post
from tests.factories import make_post, make_user
from tests.pages import signed_in, titles

pytestmark = pytest.mark.django_db

TYPED = {"title": "My title", "body": "Hours of work", "status": "published"}


@pytest.fixture
def writer():
    return signed_in(make_user("writer"))


def test_publishing(writer, client):
    category = make_post(category="Food").category
    fields = {"category": category.pk, "tags": "🍣，🍺, ", "body": "    code\r\n\r\ntext"}
    writer.post("/me/write/", TYPED | fields | {"title": "上线🚀𠮷"})
    post = Post.objects.get(title="上线🚀𠮷")
    assert (post.body, post.category) == ("    code\n\ntext", category)
    assert {tag.name for tag in post.tags.all()} == {"🍣", "🍺"}
    assert titles(client.get("/"))[0] == "上线🚀𠮷"


def test_titles_get_distinct_readable_urls(writer, client):
    for title, slug in [("你好", "你好"), ("你好", "你好-2"), ("🎉", "🎉")]:
        url = writer.post("/me/write/", TYPED | {"title": title, "body": f"At {slug}."}).url
        assert unquote(url) == f"/posts/{slug}/"
        assert f"<p>At {slug}.</p>" in client.get(url).text


def test_a_draft_is_published_and_unpublished(writer, client):
    assert writer.post("/me/write/", TYPED | {"status": "draft"}).url == "/me/posts/my-title/edit/"
    assert titles(client.get("/")) == []
    writer.post("/me/posts/my-title/publish/")
    assert titles(client.get("/")) == ["My title"]
    writer.post("/me/posts/my-title/unpublish/")
    assert titles(client.get("/")) == []


def test_my_posts(writer):
    make_post("Out")
    make_post("Draft", status="draft")
    make_post("Theirs", author=make_user())
    assert titles(writer.get("/me/")) == ["Draft", "Out"]
    assert titles(writer.get("/me/?status=draft")) == ["Draft"]
    assert titles(writer.get("/me/?status=published")) == ["Out"]


def test_editing_keeps_the_url_the_status_and_untouched_tags(writer):
    post = make_post(tags=["Paris, France"])
    assert "Text of A post" in writer.get("/me/posts/a-post/edit/").text
    saved = writer.post("/me/posts/a-post/edit/", {"title": "New", "tags": "Paris, France"})
    assert saved.url == "/posts/a-post/"
    assert titles(writer.get("/tags/paris-france/")) == ["New"]
    writer.post("/me/posts/a-post/edit/", {"title": "New", "tags": ""})
    assert not post.tags.exists()


def test_a_preview_stores_nothing(writer):
    text = writer.post("/me/write/", {"body": "**bold**", "preview": ""}).text
    assert "<strong>bold</strong>" in text and "**bold**</textarea>" in text
    assert not Post.objects.exists()


def test_deleting_asks_first(writer):
    make_post()
    assert "Delete this post?" in writer.get("/me/posts/a-post/delete/").text
    assert Post.objects.exists()
    assert writer.post("/me/posts/a-post/delete/").url == "/me/"
    assert not Post.objects.exists()


@pytest.mark.parametrize("action", ["edit", "publish", "unpublish", "delete"])
@pytest.mark.parametrize(("status", "refusal"), [("published", 403), ("draft", 404)])
def test_only_the_author_changes_a_post(action, status, refusal):
    make_post(status=status)
    assert signed_in(make_user()).post(f"/me/posts/a-post/{action}/", TYPED).status_code == refusal
    assert list(Post.objects.values_list("title", "status")) == [("A post", status)]


@pytest.mark.parametrize(
    ("bad", "error"),
    [
        ({"title": " "}, "This field is required"),
        ({"title": "x" * 1001}, "at most 1000"),
        ({"tags": "x" * 101}, "up to 100 characters"),
        ({"category": "9" * 30}, "Select a valid choice"),
        ({"status": "pinned"}, "Select a valid choice"),
    ],
)
def test_a_refused_post_keeps_its_text(writer, bad, error):
    text = writer.post("/me/write/", TYPED | bad).text
    assert error in text and "Hours of work</textarea>" in text
    assert not Post.objects.exists()


def test_a_busy_database_loses_no_text(writer, monkeypatch):
    def locked(*args, **kwargs):
        raise OperationalError("database is locked")

    monkeypatch.setattr(Post, "save", locked)
    text = writer.post("/me/write/", TYPED).text
    assert "saved nothing" in text and "Hours of work</textarea>" in text


def test_text_comes_back_when_the_session_the_form_or_the_post_is_gone(writer, client):
    for sender, url, reason in [
        (client, "/me/write/", "You are signed out"),
        (Client(enforce_csrf_checks=True), "/me/write/", "This form has expired"),
        (writer, "/me/posts/deleted/edit/", "Page not found"),
    ]:
        text = sender.post(url, TYPED).text
        assert reason in text and "Hours of work</textarea>" in text
