import pytest
import time_machine
from django.test import Client
from django.utils import timezone

from blogrec.blog.web.views import lists
from tests.factories import make_post, make_user
from tests.pages import signed_in

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(
    ("scope", "url"),
    [
        ("sign-in", "/sign-in/"),
        ("sign-in", "/me/password/"),
        ("register", "/register/"),
        ("react", "/posts/a-post/like/"),
        ("react", "/posts/a-post/favorite/"),
        ("write", "/me/write/"),
        ("write", "/me/posts/a-post/edit/"),
    ],
)
def test_rate_limits(settings, scope, url):
    settings.RATE_LIMITS = settings.RATE_LIMITS | {scope: "2/m"}
    client = signed_in(make_post().author) if scope != "register" else Client()
    fields = {"state": "on", "body": "Hours of work"}
    # A fixed clock, so that the requests cannot straddle two windows.
    with time_machine.travel(timezone.now(), tick=False):
        first, second, third = (client.post(url, fields) for _ in range(3))
        assert client.get(url).status_code != 429
    assert max(first.status_code, second.status_code) < 400
    assert third.status_code == 429 and 1 <= int(third["Retry-After"]) <= 60
    assert "A little too fast" in third.text and "Hours of work" in third.text


def test_bad_requests(settings):
    client = signed_in(make_user())
    settings.DATA_UPLOAD_MAX_MEMORY_SIZE = 100
    too_large = client.post("/me/write/", {"body": "x" * 200})
    for response in [too_large, client.get("/", headers={"Host": "unknown.example"})]:
        assert response.status_code == 400 and "could not be read" in response.text


def test_forbidden_and_missing_pages():
    make_post()
    client = signed_in(make_user())
    assert "You may not do that" in client.get("/me/posts/a-post/edit/").text
    assert "Page not found" in client.get("/nowhere/").text


def test_the_500_page_needs_no_database(monkeypatch, django_assert_num_queries):
    monkeypatch.setattr(lists, "lists_of", lambda request: 1 / 0)
    with django_assert_num_queries(0):
        response = Client(raise_request_exception=False).get("/", headers={"Accept-Language": "en"})
    assert response.status_code == 500 and "on our side" in response.text
