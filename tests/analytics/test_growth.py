"""What is kept of old hits and old guests, on a new site and on an upgraded one."""

import re
from datetime import timedelta
from importlib import import_module

import pytest
import time_machine
from django.apps import apps
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from analytics import rollups
from analytics.browsing import HitSearch
from analytics.models import Hit, Rollup
from blogrec.accounts.actions import delete_account
from blogrec.behavior import actions
from blogrec.behavior.models import Event, GuestEvent, Kind
from blogrec.blog.models import Post
from blogrec.notifications.models import Notification
from recommend.export import FIRST_GUEST, event_blocks, post_id_limit
from tests.analytics.logs import BAIDU, CHROME, access, at, counted
from tests.factories import make_post, make_user
from tests.pages import signed_in

ADDRESS = "203.0.113.7"


def upgrade():
    import_module("analytics.migrations.0004_keep_choices").keep_choices(apps, None)


def test_old_hits_are_rolled_up_with_every_figure_unchanged(
    tracked, metrics, staff, monkeypatch, settings
):
    monkeypatch.setattr(rollups, "_HITS_AT_ONCE", 3)
    now = timezone.now()
    for number, days in enumerate([80, 80, 80, 80, 70, 70, 62, 59, 1]):
        tracked(now - timedelta(days), f"v{number % 3}", agent=BAIDU if number == 4 else CHROME)
    span = (now - timedelta(81)).date(), now.date()

    def figures(*options):
        tops = [metrics(*span, route="breakdown/", dimension=name) for name in ("page", "bot")]
        days, series = counted(*options), metrics(*span, by="hour")
        return days, series["totals"], series["results"], metrics(*span, route="devices/"), tops

    before = figures()
    assert sum(row[0] for row in before[0].values()) == 8
    assert figures() == figures("--force") == before
    assert Hit.objects.count() == 2
    default_view = staff.get("/dashboard/", {"path": "/a"}).context
    assert default_view["is_comparable"] and default_view["tiles"][0]["before"] == 1
    settings.TRAFFIC_RETENTION_DAYS = 75
    assert figures("--force") == before
    assert not Rollup.objects.filter(date__lt=now.date() - timedelta(75)).exists()


@pytest.mark.parametrize(
    ("is_in_use", "hashes", "days", "addresses", "hits"),
    [
        (False, None, None, 0, 1),
        (False, False, 0, 2, 2),
        (True, None, None, 2, 2),
        (True, True, 30, 0, 0),
    ],
)
def test_only_a_new_site_gets_the_new_defaults(
    imported, tracked, settings, is_in_use, hashes, days, addresses, hits
):
    settings.TRAFFIC_HASH_ADDRESSES, settings.TRAFFIC_RETENTION_DAYS = hashes, days
    if is_in_use:
        make_user("ann")
    upgrade()
    tracked("2024-05-01")
    imported([access()])
    assert str(HitSearch().newest(5)).count(ADDRESS) == addresses
    assert counted() == counted()
    assert len(HitSearch().newest(5)) == hits


def test_old_guests_become_totals_and_leave_the_export(client, db, settings):
    settings.TIME_ZONE = "Asia/Kathmandu"
    ann = make_user("ann")
    first, second = (make_post(title, author=ann, published_at=at("2024-01-01")) for title in "AB")

    def visit(time, post, guest=None):
        guest = guest or type(client)(headers={"User-Agent": CHROME})
        with time_machine.travel(at(time)):
            guest.get(post.get_absolute_url())
            guest.post(f"/api/v1/posts/{post.pk}/like/")
        return guest

    def figures():
        days = {"from": "2024-03-01", "to": "2024-03-31", "by": "hour"}
        statistics = signed_in(ann).get("/api/v1/me/statistics/", days).json()
        return statistics, list(
            Post.objects.order_by("pk").values("reader_count", "like_count", "heat")
        )

    # Two of these seven from one address don't count. An hour begins at 10:15.
    for minute in range(12, 19):
        visit(f"2024-03-04T10:{minute}", first)
    visit("2024-02-29T18:14", second)
    regular = visit("2024-03-20", second)
    visit("2024-06-01", first, regular)
    before = figures()
    assert before[0]["totals"] == {"views": 6, "likes": 6, "favorites": 0}
    for today, rows in [("2024-06-02T10:13:30", 14), ("2024-07-01", 4)]:
        with time_machine.travel(at(today)):
            counted()
        assert figures() == before
        assert GuestEvent.objects.count() == rows
    blocks = event_blocks(post_id_limit(), in_full=True)
    assert sum((block["user"] >= FIRST_GUEST).sum() for block in blocks) == 2


@pytest.mark.django_db(transaction=True)
def test_an_account_with_many_likes_goes_in_short_transactions(monkeypatch):
    monkeypatch.setattr(actions, "_POSTS_AT_ONCE", 2)
    ann, bob, cat = map(make_user, ["ann", "bob", "cat"])
    for number in range(5):
        post = make_post(f"Post {number}", author=ann)
        for reader in (bob, cat):
            actions.set_like(actions.Reader(reader), post, True)
    with CaptureQueriesContext(connection) as queries:
        delete_account(bob)
    transactions = " ".join(query["sql"] for query in queries).split("COMMIT")
    assert sum(bool(re.search("SET .like_count", sql)) for sql in transactions) == 3
    assert set(Post.objects.values_list("like_count", flat=True)) == {1}
    assert Event.objects.filter(kind=Kind.LIKE).count() == Notification.objects.count() == 5
