"""Images follow the visibility rule."""

import pytest
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.test import Client
from rest_framework.authtoken.models import Token

from blogrec.accounts.actions import set_avatar
from blogrec.blog.actions import delete_post, update_post
from blogrec.blog.models import Post
from blogrec.blog.uploads import upload_image
from tests.blog.pictures import picture, upload
from tests.factories import command, make_post, make_user
from tests.friends.site import befriend
from tests.pages import signed_in

pytestmark = pytest.mark.django_db


def image_of(user, color="red"):
    return upload_image(user, upload(picture(color=color))).url


def test_an_image_opens_for_those_who_may_see_its_post():
    author, friend = make_user("author"), make_user("friend")
    befriend(author, friend)
    people = [author, friend, make_user("staff", is_staff=True), make_user("stranger")]
    clients = {user.username: signed_in(user) for user in people} | {"guest": Client()}
    url = image_of(author)

    def who_sees():
        return {name for name, client in clients.items() if client.get(url).status_code == 200}

    assert who_sees() == {"author"}
    post = make_post(author=author, body=f"![](https://blog.example{url})", status="draft")
    for status, expected in [
        ("draft", {"author"}),
        ("private", {"author", "staff"}),
        ("friends", {"author", "friend"}),
        ("published", set(clients)),
    ]:
        update_post(post, status=status)
        assert who_sees() == expected, status
    update_post(post, body="No picture")
    assert who_sees() == {"author"}
    update_post(post, cover=url)
    assert who_sees() == set(clients)
    delete_post(post)
    assert who_sees() == {"author"}


def test_only_a_public_image_is_left_to_shared_caches(client):
    author = make_user()
    url, token = image_of(author), {"authorization": f"Token {Token.objects.create(user=author)}"}
    own = client.get(url, headers=token)
    assert own["Cache-Control"] == "private, no-cache"
    again = {"if-none-match": own["ETag"]}
    assert client.get(url, headers=token | again).status_code == 304
    assert client.get(url, headers=again | {"authorization": "Token wrong"}).status_code == 404
    make_post(author=author, cover=url)
    assert client.get(url)["Cache-Control"] == "public, max-age=3600"


def test_a_replaced_avatar_is_gone_for_others(client):
    user = make_user()
    old, new = image_of(user), image_of(user, "blue")
    set_avatar(user, old)
    assert [client.get(url).status_code for url in (old, new)] == [200, 404]
    set_avatar(user, new)
    assert [client.get(url).status_code for url in (old, new)] == [404, 200]


def test_imported_images_follow_their_posts(client, tmp_path):
    def import_with(color):
        for name, own_color, draft in (("shown", color, False), ("hidden", "black", True)):
            (tmp_path / f"blog/{name}.png").write_bytes(picture(color=own_color))
            text = f"---\ntitle: {name}\ndraft: {draft}\n---\n![]({name}.png)"
            (tmp_path / f"blog/{name}.md").write_text(text)
        command("import_posts", tmp_path / "blog")
        return [Post.objects.get(title=name).body[4:-1] for name in ("shown", "hidden")]

    (tmp_path / "blog").mkdir()
    first, hidden = import_with("red")
    assert [client.get(url).status_code for url in (first, hidden)] == [200, 404]
    second, _ = import_with("blue")
    assert [client.get(url).status_code for url in (first, second)] == [404, 200]


@pytest.mark.django_db(transaction=True)
def test_images_of_posts_from_before_the_rule_still_open(client):
    author = make_user()
    urls = [image_of(author, color) for color in ("red", "blue", "black")]
    make_post(author=author, body=f"![]({urls[0]})", cover=urls[1])
    executor = MigrationExecutor(connection)
    executor.migrate([("blog", "0011_renderer")])
    MigrationExecutor(connection).migrate(executor.loader.graph.leaf_nodes())
    assert [client.get(url).status_code for url in urls] == [200, 200, 404]
