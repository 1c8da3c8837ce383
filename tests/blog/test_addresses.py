"""Changing a post's address."""

import re
from urllib.parse import unquote

import pytest

from blogrec.blog.actions import delete_post, update_post
from blogrec.blog.models import Post
from tests.factories import command, make_post, make_user
from tests.pages import signed_in

pytestmark = pytest.mark.django_db


def feed_ids(client):
    return re.findall(r"<id>([^<]*/posts/[^<]*)</id>", client.get("/feed.xml").text)


def test_old_addresses_redirect_and_the_key_and_feed_id_stay(client):
    post = make_post("First")
    author, boss = signed_in(post.author), signed_in(make_user(is_staff=True, is_superuser=True))
    assert client.get("/posts/first/").status_code == 200
    assert feed_ids(client) == ["http://testserver/posts/first/"]
    author.post("/me/posts/first/edit/", {"title": "First", "slug": "Second Try!"})
    author.patch(f"/api/v1/posts/{post.pk}/", {"slug": "第三"}, "application/json")
    fields = {"title": "First", "status": "published", "author": post.author_id, "address": "v4.0"}
    boss.post(f"/admin/blog/post/{post.pk}/change/", fields)
    for old in ("first", "second-try", "第三"):
        moved = client.get(f"/posts/{old}/?utm_source=mail")
        assert (moved.status_code, moved.url) == (301, "/posts/v4.0/?utm_source=mail")
    assert 'href="/posts/v4.0/"' in client.get("/").text
    assert feed_ids(client) == ["http://testserver/posts/first/"]
    assert Post.objects.get().key == "site:first"

    update_post(Post.objects.get(), slug="first")
    assert client.get("/posts/first/").status_code == 200
    assert client.get("/posts/v4.0/").url == "/posts/first/"
    update_post(Post.objects.get(), slug="last")
    assert feed_ids(client) == ["http://testserver/posts/first/"]


def test_only_those_who_may_see_the_post_learn_its_new_address(client):
    post = update_post(make_post("Open"), slug="secret-plan", status="private")
    refused = client.get("/posts/open/")
    assert refused.status_code == 404 and "secret-plan" not in refused.text
    assert signed_in(post.author).get("/posts/open/").url == "/posts/secret-plan/"


def test_pages_that_were_opened_before_the_move_still_work():
    post = update_post(make_post("Old"), slug="new")
    reader = signed_in(make_user())
    reader.post("/posts/old/like/", {"state": "on"})
    reader.post("/posts/old/comment/", {"body": "Good"})
    signed_in(post.author).post("/me/posts/old/edit/", {"title": "Edited"})
    stored = Post.objects.values_list("title", "slug", "like_count", "comment_count").get()
    assert stored == ("Edited", "new", 1, 1)


def test_no_other_post_takes_an_old_address_while_the_post_lasts(tmp_path, client):
    post = update_post(make_post("Notes"), slug="moved")
    assert make_post("Notes").slug == "notes-2"
    (tmp_path / "a.jsonl").write_text('{"id": "x", "title": "Notes", "text": "Imported"}\n')
    command("import_posts", tmp_path / "a.jsonl")
    assert Post.objects.get(key="x").slug == "notes-3"
    assert client.get("/posts/notes/").url == "/posts/moved/"
    delete_post(post)
    assert make_post("Notes").slug == "notes"


@pytest.mark.parametrize(
    ("slug", "error"),
    [
        ("was", "Another post has this address"),
        ("is", "Another post has this address"),
        ("..", "needs a letter"),
        ("a" * 111, "up to 110 characters"),
    ],
)
def test_a_refused_address_changes_nothing(slug, error):
    update_post(make_post("Was"), slug="is")
    post = make_post("Mine")
    author, boss = signed_in(post.author), signed_in(make_user(is_staff=True, is_superuser=True))
    typed = {"title": "Changed", "slug": slug, "status": "published"}
    assert error in author.post("/me/posts/mine/edit/", typed).text
    assert error in author.post("/me/write/", typed).text
    answer = author.patch(f"/api/v1/posts/{post.pk}/", typed, "application/json")
    assert error in answer.json()["slug"][0]
    assert error in boss.post(f"/admin/blog/post/{post.pk}/change/", typed | {"address": slug}).text
    assert set(Post.objects.values_list("title", "slug")) == {("Was", "is"), ("Mine", "mine")}


def test_an_export_keeps_old_addresses(tmp_path, client):
    update_post(update_post(make_post("旧"), slug="2024"), slug="new")
    command("export_posts", tmp_path / "posts.zip")
    Post.objects.all().delete()
    command("import_posts", tmp_path / "posts.zip", "--author=writer")
    assert [client.get(f"/posts/{old}/").url for old in ("旧", "2024")] == ["/posts/new/"] * 2
    assert list(map(unquote, feed_ids(client))) == ["http://testserver/posts/旧/"]
