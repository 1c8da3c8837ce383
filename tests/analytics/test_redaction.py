from urllib.parse import quote

import pytest
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from analytics.actions import record_hit
from analytics.browsing import HitSearch
from analytics.logs import importing
from analytics.models import Hit
from blogrec.blog.models import OldSlug
from tests.analytics.logs import CHROME, View, access, at, counted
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
    ("/confirm-email/abc:123/", "/confirm-email/-/", "A title"),
    (
        "/a?access_token=1&Code=2&zipcode=3&q=key",
        "/a?access_token=-&Code=-&zipcode=3&q=key",
        "A title",
    ),
    ("/out?to=%2Freset%2FMQ%2Fabc-123%2F&from=/hot/", "/out?to=-&from=/hot/", "A title"),
    ("/moderation/", "/moderation/", ""),
]


@pytest.fixture(autouse=True)
def posts(db):
    for title, status in (("Open", "published"), ("并购", "draft"), ("Ours", "friends")):
        make_post(title, status=status)


def assert_redacted(cases=CASES):
    stored = Hit.objects.order_by("pk").values_list("url", "referrer", "title")
    assert list(stored) == [(url, url, title) for _, url, title in cases]


def test_secrets_and_the_names_of_hidden_posts_are_never_recorded(client):
    for path, *_ in CASES:
        url = f"http://testserver{path}"
        client.post("/track/", {"url": url, "referrer": url, "title": "A title", "visitor": "v"})
    # The tracker's views of these are not stored at all.
    assert_redacted([it for it in CASES if not it[0].startswith(("/me/posts/", "/moderation/"))])


@pytest.mark.parametrize("host", ["", "https://blog.example"])
def test_nor_from_imported_logs(imported, host):
    OldSlug.objects.create(post=make_post("Renamed", status="private"), slug="merger")
    cases = [*CASES, ("/posts/merger/", "/posts/-/", "")]
    urls = [host.replace("//", "//ann:s3cret@") + path for path, *_ in cases]
    lines = [View(at("2024-05-01"), url=url, referrer=url, title="A title") for url in urls]
    lines += [access(request=f"GET {url}", referrer=url) for url in urls]
    imported(lines)
    stored = [(hit["url"], hit["referrer"], hit["title"]) for hit in HitSearch().newest(100)]
    expected = [(host + url, host + url, title) for _, url, title in cases]
    assert sorted(stored) == sorted(expected + [(url, url, "") for url, *_ in expected])
    assert "added 0 hits" in imported(lines)


@pytest.mark.django_db(transaction=True)
def test_an_upgrade_removes_those_already_there(imported, monkeypatch, metrics, settings):
    monkeypatch.setattr(importing, "redacted_hits", lambda hits, _: hits)
    imported([access(request=f"GET {path}", referrer=path) for path, *_ in CASES])

    def told():
        pages = metrics("2024-05-17", route="breakdown/", dimension="page")
        parts = (path.read_text() for path in settings.JOB_FOLDER.rglob("part-*"))
        return [str(HitSearch(until=at("2025-01-01")).newest(100)), str(pages), "".join(parts)]

    for path, *_ in CASES:
        record_hit("v", "192.0.2.1", CHROME, url=path, referrer=path, title="A title")
    before = counted()
    assert all("abc-123" in text for text in told())
    executor = MigrationExecutor(connection)
    executor.migrate([("analytics", "0001_initial")])
    MigrationExecutor(connection).migrate(executor.loader.graph.leaf_nodes())
    assert_redacted()
    assert not any(word in str(told()) for word in ("abc", "s3cret", "ours", "并购"))
    assert "/reset/-/-/" in told()[1] and counted() == before
