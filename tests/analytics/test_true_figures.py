import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from playwright.sync_api import expect

from analytics.models import Hit, MarkedBot
from analytics.shares import rounded_shares
from tests.analytics.logs import CHROME, IPHONE, access, counted
from tests.browser import open_page

DAY = "2024-05-17"
ANDROID = (
    "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 Chrome/126.0.0.0 Mobile Safari/537.36"
)


def test_phones_of_unknown_make_stay_in_the_denominator(imported, metrics, staff):
    agents = [IPHONE, ANDROID, f"{ANDROID} QQ/8.9.50 NetType/WIFI Pixel/1080", CHROME]
    imported(access(address=f"10.0.0.{n}", agent=agent) for n, agent in enumerate(agents))
    counted()
    for filters in ({}, {"page": "/a"}):
        brands = metrics(DAY, route="breakdown/", dimension="brand", **filters)["results"]
        assert brands == [{"value": "", "count": 2}, {"value": "Apple", "count": 1}]
    shares = staff.get("/api/v1/metrics/devices/").json()["results"]
    assert [row["share"] for row in shares if row["dimension"] == "brand"] == [2 / 3, 1 / 3]


def test_printed_shares_add_up_to_100(imported, staff):
    imported(
        access(address=f"10.0.0.{n}", agent=it) for n, it in enumerate([IPHONE, ANDROID, CHROME])
    )
    counted()
    table = staff.get("/dashboard/breakdown/", {"from": DAY, "to": DAY, "dimension": "os"})
    for page in (table, staff.get("/dashboard/devices/")):
        assert re.findall(r">([\d.]+)%<", page.text)[:3] == ["33.4", "33.3", "33.3"]


@given(st.lists(st.integers(0, 10**9), min_size=1).filter(any))
def test_rounding_moves_no_share_by_a_whole_step(counts):
    shares = rounded_shares(counts)
    assert sum(round(share * 1000) for share in shares) == 1000
    assert all(abs(a - b / sum(counts)) < 0.001 for a, b in zip(shares, counts, strict=True))


def test_marking_an_agent_corrects_the_past_and_can_be_undone(imported, tracked, metrics, staff):
    imported([access(agent=IPHONE), access(address="10.0.0.1"), access(address="10.0.0.2")])
    before = counted()
    assert before == {DAY: [3, 3, 3, 3, 3, 3, 0]}
    staff.post("/dashboard/bots/", {"agent": CHROME})
    assert counted() == {DAY: [1, 1, 1, 1, 1, 3, 2]}
    tracked(f"{DAY}T20:00")
    for filters in ({}, {"page": "/a"}):
        totals = metrics(DAY, **filters)["totals"]
        assert (totals["pv"], totals["bot_hits"]) == (1, 3)
    hits = staff.get("/api/v1/metrics/hits/").json()["results"]
    assert [hit["is_bot"] for hit in hits] == [True, True, True, False]
    assert staff.delete(f"/api/v1/metrics/bots/{MarkedBot.objects.get().pk}/").status_code == 204
    assert counted() == {DAY: [4, 4, 4, 3, 4, 4, 0]}


def test_stored_views_of_staff_pages_are_corrected(tracked, imported, metrics):
    for minute, url in enumerate(["/dashboard/?by=day", "/me/write/", "/a", "/admin/"]):
        tracked(f"{DAY}T10:0{minute}")
        Hit.objects.filter(pk=Hit.objects.latest("time").pk).update(url=url)
    imported([access(address="10.0.0.1", request="GET /moderation/")])
    assert counted() == {DAY: [1, 1, 1, 1, 1, 5, 0]}
    assert metrics(DAY, browser="Chrome")["totals"]["pv"] == 1
    for dimension in ("page", "entry", "exit"):
        found = metrics(DAY, route="breakdown/", dimension=dimension)["results"]
        assert found == [{"value": "/a", "count": 1}]


@pytest.mark.browser
def test_an_open_dashboard_says_while_it_has_lost_the_server(live_server, staff):
    with open_page(live_server) as page:
        cookie = {"name": "sessionid", "value": staff.cookies["sessionid"].value}
        page.context.add_cookies([cookie | {"url": live_server.url}])
        page.goto("/dashboard/")
        page.route("**/dashboard/", lambda route: route.abort())
        expect(page.locator(".visitors-now")).to_contain_text("does not answer", timeout=15_000)
        page.unroute("**/dashboard/")
        expect(page.locator(".visitors-now")).to_contain_text("right now", timeout=15_000)
