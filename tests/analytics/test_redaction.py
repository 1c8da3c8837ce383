from urllib.parse import quote

import pytest
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from analytics.actions import record_hit
from analytics.models import Hit
from tests.analytics.logs import CHROME
from tests.factories import make_post

CASES = [
    ("/posts/open/?utm_source=x", "/posts/open/?utm_source=x", "A title"),
    ("/posts/never-was/", "/posts/never-was/", "A title"),
    (f"/posts/{quote('并购')}/", "/posts/-/", ""),
    ("/posts/ours/?comment=1", "/posts/-/?comment=1", ""),
    ("/me/posts/gone/edit/", "/me/posts/-/edit/", ""),
    ("/register/?a=1&invitation=s3cret&b=2", "/register/?a=1&invitation=-&b=2", "A title"),
    ("/sign-in/?next=/me/posts/ours/edit/", "/sign-in/?next=-", "A title"),
    ("/reset/MQ/abc-123/", "/reset/-/-/", "A title"),
]


@pytest.fixture(autouse=True)
def posts(db):
    for title, status in (("Open", "published"), ("并购", "draft"), ("Ours", "friends")):
        make_post(title, status=status)


def assert_redacted():
    stored = Hit.objects.order_by("pk").values_list("url", "referrer", "title")
    assert list(stored) == [(url, url, title) for _, url, title in CASES]


def test_secrets_and_the_names_of_hidden_posts_are_never_recorded(client):
    for path, *_ in CASES:
        url = f"http://testserver{path}"
        client.post("/track/", {"url": url, "referrer": url, "title": "A title", "visitor": "v"})
    assert_redacted()


@pytest.mark.django_db(transaction=True)
def test_an_upgrade_removes_those_already_there():
    for path, *_ in CASES:
        record_hit("v", "192.0.2.1", CHROME, url=path, referrer=path, title="A title")
    executor = MigrationExecutor(connection)
    executor.migrate([("analytics", "0001_initial")])
    MigrationExecutor(connection).migrate(executor.loader.graph.leaf_nodes())
    assert_redacted()
