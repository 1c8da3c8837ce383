import pytest

from blogrec.accounts.models import User
from tests.factories import PASSWORD, make_user
from tests.pages import signed_in

pytestmark = pytest.mark.django_db

NEW = {"username": "小满", "nickname": "Man", "password": PASSWORD, "password_again": PASSWORD}


def test_registering_signs_in(client):
    assert client.post("/register/", NEW).url == "/for-you/"
    assert "@小满" in client.get("/me/").text
    assert client.get("/register/").url == "/for-you/"


def test_registering_returns_to_where_the_guest_was(client):
    assert 'name="next" value="/me/write/"' in client.get("/register/?next=/me/write/").text
    assert client.post("/register/", NEW | {"next": "/me/write/"}).url == "/me/write/"


@pytest.mark.parametrize(
    ("change", "error"),
    [
        ({"username": "READER"}, "already exists"),
        ({"username": "a b"}, "Enter a valid username"),
        ({"username": "x" * 151}, "at most 150"),
        ({"username": "a\0"}, "Null characters"),
        ({"password_again": "another"}, "The two passwords differ."),
        ({"password": "12345678", "password_again": "12345678"}, "too common"),
    ],
)
def test_a_refused_registration_says_why(client, change, error):
    make_user()
    text = client.post("/register/", NEW | change).text
    assert error in text and 'value="Man"' in text
    assert User.objects.count() == 1


def test_sign_in_and_out(client):
    make_user()
    wrong = client.post("/sign-in/", {"username": "reader", "password": "wrong"})
    assert "Wrong username or password" in wrong.text
    right = client.post("/sign-in/", {"username": "reader", "password": PASSWORD, "next": "/me/"})
    assert right.url == "/me/"
    assert client.get("/sign-out/").status_code == 405
    assert client.get("/me/").status_code == 200
    assert client.post("/sign-out/").url == "/"
    assert client.get("/me/").status_code == 302


@pytest.mark.parametrize(
    "page",
    ["", "write/", "favorites/", "profile/", "password/", "token/", "posts/x/edit/"],
)
def test_the_own_space_needs_an_account(client, page):
    assert client.get(f"/me/{page}").url == f"/sign-in/?next=/me/{page}"


@pytest.mark.parametrize("action", ["token/create", "token/revoke", "posts/x/publish"])
def test_buttons_need_an_account_and_a_post_request(client, action):
    assert client.post(f"/me/{action}/").url == "/sign-in/"
    assert signed_in(make_user()).get(f"/me/{action}/").status_code == 405
