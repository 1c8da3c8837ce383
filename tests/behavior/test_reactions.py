import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection
from django.test import Client

from tests.factories import PASSWORD, make_post, make_user
from tests.pages import HTMX, button, react, signed_in, titles

pytestmark = pytest.mark.django_db


def test_a_guest_likes_and_undoes_without_javascript(client):
    post = make_post()
    assert react(client, post, "like", next="/hot/?page=1").url == "/hot/?page=1"
    assert button(client.get("/hot/"), post, "like") == (True, 1)
    assert button(Client().get("/hot/"), post, "like") == (False, 1)
    assert react(client, post, "like", "off").url == "/posts/a-post/"
    assert button(client.get("/posts/a-post/"), post, "like") == (False, 0)


@pytest.mark.parametrize("kind", ["like", "favorite"])
def test_htmx_gets_only_the_form_that_undoes_it(kind):
    post = make_post()
    response = react(signed_in(make_user()), post, kind, headers=HTMX)
    assert button(response, post, kind) == (True, 1)
    assert response.text.strip().startswith("<form")
    assert 'name="state" value="off"' in response.text


def test_a_guest_who_favorites_is_sent_to_sign_in(client):
    post = make_post()
    sign_in = "/sign-in/?next=/posts/a-post/"
    assert react(client, post, "favorite").url == sign_in
    assert react(client, post, "favorite", headers=HTMX)["HX-Redirect"] == sign_in
    assert button(client.get("/"), post, "favorite") == (False, 0)


def test_favorites_are_listed_until_removed():
    post, client = make_post(), signed_in(make_user())
    react(client, post, "favorite")
    assert titles(client.get("/me/favorites/")) == ["A post"]
    react(client, post, "favorite", "off")
    assert titles(client.get("/me/favorites/")) == []


def test_fifty_guest_likes_become_one_of_the_account(client):
    post, user = make_post(), make_user()
    for _ in range(50):
        react(client, post, "like")
    client.post("/sign-in/", {"username": "reader", "password": PASSWORD})
    other_device = signed_in(user)
    assert button(other_device.get("/"), post, "like") == (True, 1)
    react(other_device, post, "like", "off")
    assert button(client.get("/"), post, "like") == (False, 0)


def test_refusals(client):
    post, draft = make_post(), make_post("Draft", status="draft")
    assert react(client, post, "like", "maybe").status_code == 400
    assert react(client, draft, "like").status_code == 404
    assert client.get("/posts/a-post/like/").status_code == 405
    assert button(client.get("/"), post, "like") == (False, 0)


@pytest.mark.parametrize("target", ["https://elsewhere.example/", "//elsewhere.example", "hot"])
def test_next_stays_on_the_site(client, target):
    assert react(client, make_post(), "like", next=target).url == "/posts/a-post/"


@pytest.mark.django_db(transaction=True)
def test_eight_clients_like_and_read_at_once():
    post = make_post()
    clients = [signed_in(make_user(f"u{n}")) for n in range(4)] + [Client() for _ in range(4)]
    together = threading.Barrier(8, timeout=60)

    def visit(client):
        try:
            together.wait()
            statuses = [client.get("/posts/a-post/").status_code]
            for state in ["on", "off", "on", "on"]:
                statuses.append(react(client, post, "like", state).status_code)
            return statuses
        finally:
            connection.close()

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(visit, clients)) == [[200, 302, 302, 302, 302]] * 8
    post.refresh_from_db()
    assert (post.reader_count, post.like_count) == (8, 8)
