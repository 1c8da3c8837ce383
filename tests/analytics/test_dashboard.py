import re
from datetime import timedelta

import pytest

from analytics import demo
from tests.analytics.logs import View, access, at, counted
from tests.factories import make_post, make_user
from tests.pages import HTMX, signed_in

PAGES = ["", "breakdown/?dimension=os", "devices/", "hits/", "sources/"]
ROUTES = ["", "?format=csv", "now/", "breakdown/?dimension=os", "devices/", "hits/"]


def test_only_staff_see_figures(client, staff):
    clients = [client, signed_in(make_user()), staff]
    for page in PAGES:
        assert [it.get(f"/dashboard/{page}").status_code for it in clients] == [302, 403, 200]
    poll = client.get("/dashboard/", headers=HTMX)
    assert (poll["HX-Refresh"], poll.text) == ("true", "")
    for route in ROUTES:
        assert [it.get(f"/api/v1/metrics/{route}").status_code for it in clients] == [401, 403, 200]


def test_a_period_is_compared_with_the_one_before(imported, staff):
    imported(View(at(f"2024-05-{day}"), f"v{n}") for n, day in enumerate([13, 14, 16, 17, 17, 19]))
    query = {"from": "2024-05-17", "to": "2024-05-19"}
    assert "waiting for the traffic job" in staff.get("/dashboard/", query).text
    counted()
    tile = re.search(r'id="metric-pv".*?</a>', staff.get("/dashboard/", query).text, re.DOTALL)
    assert re.sub(r"<.*?>", "", tile[0]).split()[-4:] == ["3", "+50%", "from", "2"]
    before = staff.get("/api/v1/metrics/", query).json()["previous_period"]
    assert (before["first_day"], [row["pv"] for row in before["results"]]) == (
        "2024-05-14",
        [1, 0, 1],
    )
    assert staff.get("/api/v1/metrics/", query, headers={"Accept": "text/csv"}).text.split() == [
        "\ufeffdate,pv,uv,vv,new_ips,new_visitors,hits,bot_hits",
        "2024-05-17,2,2,1,0,2,2,0",
        "2024-05-18,0,0,0,0,0,0,0",
        "2024-05-19,1,1,1,0,1,1,0",
    ]


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("from=2024-05-02&to=2024-05-01", "The first day is after the last."),
        ("from=0001-01-01", "Choose days from 1990 to 2099."),
        ("to=soon", "Enter a valid date."),
        ("from=2020-01-01&to=2024-01-01&by=hour", "over 2000 points"),
    ],
)
def test_a_bad_period_is_refused(staff, query, message):
    for path in ("/dashboard/?", "/api/v1/metrics/?", "/api/v1/metrics/?format=csv&"):
        response = staff.get(path + query)
        assert (response.status_code, message in response.text) == (400, True)


def test_a_malformed_page_size_is_refused_in_csv_too(staff):
    assert staff.get("/api/v1/metrics/devices/?format=csv&page_size=5").status_code == 200
    assert staff.get("/api/v1/metrics/devices/?format=csv&page_size=x").status_code == 400


def test_polling_brings_figures_only_when_they_have_changed(staff, tracked):
    version = re.search(r'Version": "(.*?)"', staff.get("/dashboard/").text)[1]
    assert "<canvas" not in staff.get("/dashboard/", headers={"X-Figures-Version": version}).text
    tracked("2024-05-17")
    assert "<canvas" in staff.get("/dashboard/", headers={"X-Figures-Version": version}).text


def test_raw_hits_are_browsed_across_logs_and_the_tracker(imported, tracked, staff):
    start = at("2024-05-17")
    imported(View(start + timedelta(minutes=n), f"v{n % 2}", str(n % 3)) for n in range(0, 120, 3))
    imported(access(str(start + timedelta(minutes=n)), "::1") for n in range(1, 120, 3))
    tracked(start + timedelta(minutes=59), "v1")

    def minutes(**query):
        found, url = [], "/api/v1/metrics/hits/"
        while url:
            page = staff.get(url, query).json()
            found += [(at(hit["time"]) - start).seconds // 60 for hit in page["results"]]
            url, query = page["next"], None
        return found

    assert minutes() == [n for n in range(119, -1, -1) if n % 3 < 2 or n == 59]
    assert minutes(since="2024-05-17T00:57", until="2024-05-17T01:00") == [59, 58, 57]
    assert minutes(visitor="v1", until="2024-05-17T01:00")[:3] == [59, 57, 51]
    assert minutes(session="0") == list(range(117, -1, -3))
    assert minutes(address="0:0:0:0:0:0:0:1") == list(range(118, 0, -3))
    assert staff.get("/dashboard/hits/?address=nowhere").status_code == 400
    assert staff.get("/dashboard/hits/?page=2").text.count("<time") == 31


def test_a_logs_text_stays_text(imported, staff):
    imported([View(at("2024-05-17"), url="=1+<b>2</b>")])
    counted()
    query = {"from": "2024-05-17", "to": "2024-05-17", "dimension": "page"}
    for page in ("", "breakdown/", "hits/"):
        assert "=1+&lt;b&gt;2" in staff.get(f"/dashboard/{page}", query).text
    for route in ("breakdown/", "hits/"):
        assert "'=1+<b>" in staff.get(f"/api/v1/metrics/{route}", query | {"format": "csv"}).text


def test_the_demo_fills_every_card(staff, monkeypatch):
    monkeypatch.setattr(demo, "DAYS", 10)
    make_post("你好")
    demo.add_content()
    counted()
    page = staff.get("/dashboard/", headers={"Accept-Language": "zh-CN"}).text
    assert page.count("查看全部") == 13
    assert all(name in page for name in ["/posts/你好/", "WeChat", "HarmonyOS", "Huawei"])
    assert not re.search(r"<script(?! src)|<style| style=", page)


@pytest.mark.parametrize(("step", "expected"), [("month", [4]), ("week", [2, 1, 0, 0, 1])])
def test_the_period_before_is_cut_into_equal_spans(imported, metrics, step, expected):
    # May 2024 starts with five days to Sunday. The 31 days before it start on 31 March.
    days = ["03-31", "04-04", "04-05", "04-30"]
    imported(View(at(f"2024-{day}"), f"v{day}") for day in days)
    counted()
    before = metrics("2024-05-01", "2024-05-31", by=step)["previous_period"]
    assert [row["pv"] for row in before["results"]] == expected
    assert [row["uv"] for row in before["results"]] == expected
