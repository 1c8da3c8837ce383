import random
from datetime import timedelta
from zoneinfo import ZoneInfo

import pytest

from tests.analytics.logs import BAIDU, CHROME, IPHONE, View, access, at, by_sets, counted, report


@pytest.mark.parametrize(
    ("seed", "zone"), list(enumerate(["UTC", "Asia/Kathmandu", "America/Santiago"]))
)
def test_shuffled_and_split_logs_equal_a_count_by_sets(imported, settings, metrics, seed, zone):
    settings.TIME_ZONE, dice = zone, random.Random(seed)
    views = [
        View(
            at("2024-09-04") + timedelta(seconds=dice.randrange(8 * 86_400)),
            visitor=f"v{dice.randrange(150)}",
            session=str(dice.randrange(300)),
            address=f"203.0.113.{dice.randrange(100)}",
            agent=dice.choice([CHROME, IPHONE, CHROME, BAIDU]),
        )
        for _ in range(500)
    ]
    for end in (10, 200, 230, 500):
        imported(views[max(end - 290, 0) : end])
        assert counted() == by_sets(views[:end], ZoneInfo(zone))
    assert counted("--force") == by_sets(views, ZoneInfo(zone))

    people = [view for view in views if view.agent != BAIDU]
    totals = metrics("2024-09-01", "2024-09-30")["totals"]
    assert totals["uv"] == totals["new_visitors"] == len({view.visitor for view in people})
    assert totals["vv"] == len({view.session for view in people})


def test_an_older_log_corrects_who_was_new(imported, metrics):
    imported([View(at("2024-05-20T15:00")), View(at("2024-05-20T15:00"), "bob", "2", "::1")])
    assert counted() == {"2024-05-20": [2, 2, 2, 2, 2, 2, 0]}
    imported([View(at("2024-05-01"), address="::2")])
    assert counted() == {"2024-05-01": [1, 1, 1, 1, 1, 1, 0], "2024-05-20": [2, 2, 2, 2, 1, 2, 0]}
    assert metrics("2024-05-20")["results"][15]["new_visitors"] == 1


@pytest.mark.parametrize(("day", "hours"), [("2026-10-25", 25), ("2026-03-29", 23)])
def test_a_day_in_berlin_has_the_hours_that_its_clocks_had(imported, settings, metrics, day, hours):
    settings.TIME_ZONE = "Europe/Berlin"
    imported(View(at(day) + timedelta(hours=n, minutes=30), f"v{n}") for n in range(-5, 30))
    assert counted()[day][0] == hours
    found = metrics(day)
    assert [(row["pv"], row["new_visitors"]) for row in found["results"]] == [(1, 1)] * hours
    assert len({row["date"] for row in found["results"]}) == found["totals"]["pv"] == hours


def test_a_day_in_shanghai_begins_there(tracked, settings, staff):
    settings.TIME_ZONE = "Asia/Shanghai"
    tracked("2026-03-01T16:30Z")
    assert report() == counted() == {"2026-03-02": [1, 1, 1, 1, 1, 1, 0]}

    def listed(model, field, day, clock=""):
        span = {
            f"{field}__gte": f"2026-03-0{day}{clock}",
            f"{field}__lt": f"2026-03-0{day + 1}{clock}",
        }
        return staff.get(f"/admin/analytics/{model}/", span).context["cl"].result_count

    assert [listed("hit", "time", day, " 00:00:00+08:00") for day in (1, 2)] == [0, 1]
    assert [listed("day", "date", day) for day in (1, 2)] == [0, 1]


def test_one_visitor_twice_on_the_last_monday_of_2024(tracked, metrics):
    for time in ("2024-12-30T09:00", "2024-12-30T15:00", "2025-01-02T12:00"):
        tracked(time)
    assert counted()["2024-12-30"] == [2, 1, 2, 1, 1, 2, 0]

    def visitors(by):
        found = metrics("2024-12-28", "2025-01-03", by=by)
        assert found["totals"]["uv"] == 1
        return {row["date"]: row["uv"] for row in found["results"]}

    assert visitors("week") == {"2024-12-28": 0, "2024-12-30": 1}
    assert visitors("month") == {"2024-12-28": 1, "2025-01-01": 1}
    assert list(visitors("day").values()) == [0, 0, 1, 0, 0, 1, 0]


def test_an_access_logs_sessions_end_when_idle_whatever_the_order(imported, metrics):
    imported(access(f"2024-05-17T{time}") for time in ["23:50", "10:00", "11:00"])
    assert counted()["2024-05-17"][2] == 3
    imported(access(time) for time in ["2024-05-18T00:10", "2024-05-17T10:30"])
    assert [row[2] for row in counted().values()] == [2, 1]
    assert metrics("2024-05-17", "2024-05-18")["totals"]["vv"] == 2


def test_breakdowns(imported, metrics):
    view = View(at("2024-05-17"))
    imported(
        [
            view._replace(
                url="https://blog.example/%E4%BD%A0?a=1", referrer="https://WWW.Zhihu.com/q"
            ),
            view._replace(url="https://blog.example/你#top", referrer="https://blog.example/a"),
            view._replace(time=at("2024-05-18"), agent=IPHONE, language="zh_CN"),
            view._replace(agent=BAIDU),
        ]
    )
    counted()

    def top(dimension):
        found = metrics("2024-05-17", "2024-05-18", "breakdown/", dimension=dimension)
        return [(row["value"], row["count"]) for row in found["results"]]

    assert top("page") == [("blog.example/你", 2), ("blog.example/a", 1)]
    assert top("referrer") == [("", 1), ("zhihu.com", 1)]
    assert top("language") == [("en", 2), ("zh-cn", 1)]
    assert top("screen") == [("1920x1080", 3)]
    assert top("browser") == [("Chrome", 2), ("WeChat", 1)]
    assert top("os") == [("Windows", 2), ("iOS", 1)]
    assert top("brand") == [("Apple", 1)]
    assert [(name[:5], count) for name, count in top("bot")] == [("Baidu", 1)]


def test_device_shares_count_each_visitor_once_a_year(imported, staff):
    visits = [("2023-01-01", "a", CHROME), ("2023-06-01", "a", CHROME), ("2024-01-01", "a", CHROME)]
    visits += [(f"2024-0{month}-01", name, IPHONE) for month in (2, 3) for name in "bcd"]
    imported(View(at(day), name, agent=agent) for day, name, agent in visits)
    counted()
    assert staff.get("/api/v1/metrics/devices/?format=csv").text.split() == [
        "\ufeffyear,dimension,value,visitors,share,change",
        "2023,os,Windows,1,1.0,",
        "2024,os,iOS,3,0.75,0.75",
        "2024,os,Windows,1,0.25,-0.75",
        "2024,brand,Apple,3,1.0,",
    ]
    assert "−75.0" in staff.get("/dashboard/devices/").text
    assert "Apple" not in staff.get("/dashboard/devices/?year=2023").text
