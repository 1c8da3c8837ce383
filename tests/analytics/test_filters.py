"""Filtered figures, sources and visits, against DuckDB's count of the same seeded views."""

import random
from datetime import timedelta
from urllib.parse import urlsplit

import duckdb
import pytest
import time_machine
from bs4 import BeautifulSoup

from analytics import day_files
from analytics.actions import record_hit
from analytics.sources import origin_of
from tests.analytics.logs import BAIDU, CHROME, IPHONE, access, at, counted

FIRST, LAST = "2024-05-17", "2024-05-19"
# Query, referrer, and the source, channel and campaign that they mean.
LINKS = [
    ("", "-", "", "Direct", None),
    ("", "https://m.baidu.com/s?wd=a", "Baidu", "Organic Search", None),
    ("", "https://www.google.com.hk/", "Google", "Organic Search", None),
    ("", "https://friend.example/links", "friend.example", "Referral", None),
    (
        "?utm_source=%E5%91%A8%E6%8A%A5&utm_medium=email&utm_campaign=may",
        "-",
        "周报",
        "Email",
        "may",
    ),
    *[("", "http://localhost/b", None, None, None)] * 3,
]
VIEWS = """
create table views as
with gaps as (
    select *, time::date as day, coalesce(
        time - lag(time) over (partition by address, agent, time::date order by time)
        > interval 30 minute, true) as begins
    from hits where browser is not null and page not like '%.css'),
visits as (
    select *, sum(begins::int) over (order by address, agent, time) as visit,
        row_number() over (partition by address, agent order by time) = 1 as new_visitor,
        row_number() over (partition by address order by time) = 1 as new_ip
    from gaps)
select * exclude (origin), origin[1] as source, origin[2] as channel, origin[3] as campaign from (
    select * exclude (origin), count(*) over whole as length,
        arg_min(page, time) over whole as entry, arg_max(page, time) over whole as exit,
        coalesce(last_value(origin ignore nulls) over (partition by visit order by time),
                 ['', 'Direct', null]) as origin
    from visits window whole as (partition by visit))
"""


@pytest.fixture
def sql(imported):
    chance, lines, rows = random.Random(0), [], []
    # Around each midnight, so that visits cross it.
    for second in sorted(chance.sample(range(-5 * 3600, 5 * 3600), 300)):
        time = at("2024-05-18") + timedelta(chance.randrange(2), second)
        address, page = (
            f"203.0.113.{chance.randrange(12)}",
            chance.choice(["/a/", "/b", "/文", "/s.css"]),
        )
        agent, browser = chance.choice(
            [(CHROME, "Chrome"), (IPHONE, "WeChat")] * 3 + [(BAIDU, None)]
        )
        query, referrer, *origin = chance.choice(LINKS)
        lines.append(
            access(str(time), address, f"GET {page}{query}", referrer=referrer, agent=agent)
        )
        origin = origin if origin[1] else None
        rows.append((time.replace(tzinfo=None), address, agent, browser, page, origin))
    imported(lines)
    counted()
    with duckdb.connect() as database:
        texts = "address text, agent text, browser text, page text, origin text[]"
        database.execute(f"create table hits (time timestamp, {texts})")
        database.executemany("insert into hits values (?, ?, ?, ?, ?, ?)", rows)
        database.execute(VIEWS)
        yield lambda query, values=(): database.execute(query, list(values)).fetchall()


def test_every_figure_follows_the_filters(sql, metrics):
    figures = "count(*), count(distinct (address, agent)), count(distinct visit), "
    figures += "count_if(new_ip), count_if(new_visitor)"
    names = ["pv", "uv", "vv", "new_ips", "new_visitors"]
    for filters in [
        {},
        {"page": "/文"},
        {"source": "Baidu", "browser": "WeChat"},
        {"source": ""},
        {"campaign": "may", "exit": "/b"},
        {"entry": "/a/", "channel": "Organic Search"},
    ]:
        rows = "from views where true" + "".join(f" and {name} = ?" for name in filters)
        for dimension in ("page", "source", "channel", "campaign", "entry", "exit", "browser"):
            count = "count(distinct visit)" if dimension in ("entry", "exit") else "count(*)"
            query = f"select {dimension}, {count} {rows} and {dimension} is not null group by 1"
            expected = sql(f"{query} order by 2 desc, 1", filters.values())
            found = metrics(FIRST, LAST, "breakdown/", dimension=dimension, **filters)["results"]
            assert [tuple(row.values()) for row in found] == expected, (filters, dimension)
        answer = metrics(FIRST, LAST, by="day", **filters)
        [(bounces,)] = sql(
            f"select count_if(length = 1) / count(distinct visit) {rows}", filters.values()
        )
        assert answer["bounce_rate"] == pytest.approx(bounces)
        if filters:
            totals = tuple(answer["totals"][name] for name in names)
            assert [totals] == sql(f"select {figures} {rows}", filters.values())
            days = [tuple(day[name] for name in names) for day in answer["results"] if day["pv"]]
            assert days == sql(
                f"select {figures} {rows} group by day order by day", filters.values()
            )

    hours = metrics("2024-05-18", page="/b", by="hour")["results"]
    by_hour = "select hour(time), count(*) from views where page = '/b' and day = '2024-05-18'"
    assert {n: hour["pv"] for n, hour in enumerate(hours) if hour["pv"]} == dict(
        sql(f"{by_hour} group by 1")
    )
    totals = metrics(FIRST, LAST, page="/s.css")["totals"]
    hits = sql("select count(*), count_if(browser is null) from hits where page = '/s.css'")
    assert [(totals["hits"], totals["bot_hits"])] == hits
    before = metrics(LAST, page="/b")["previous_period"]["totals"]["pv"]
    assert before == sum(hour["pv"] for hour in hours)


def test_clicks_add_and_remove_filters_and_paging_keeps_them(imported, staff, metrics):
    hosts = ["www.baidu.com", "m.baidu.com", "t.co", "a.example"]
    lines = [access(address=f"10.0.0.{n}", referrer=f"https://{it}/") for n, it in enumerate(hosts)]
    imported([*lines, access(request="GET /<b>", referrer="https://t.co/")])
    counted()

    def opened(url):
        page = BeautifulSoup(staff.get(url).text, "html.parser")
        return page, page.select_one("#metric-pv strong").text

    page, views = opened(f"/dashboard/?from={FIRST}&to={FIRST}")
    for label, expected in [("Twitter", "2"), ("/<b>", "1")]:
        page, views = opened(page.find("a", string=label)["href"])
        assert views == expected
    export = staff.get(page.select_one("a[href*=csv]")["href"] + "&by=day")
    assert b"".join(export).decode().splitlines()[1] == f"{FIRST},1,1,1,1,1,1,0"
    assert opened("/dashboard/" + page.select(".filters a")[0]["href"])[1] == "2"

    first = metrics(FIRST, route="breakdown/", dimension="source", page="/a", page_size=2)
    assert first["results"] == [{"value": "Baidu", "count": 2}, {"value": "Twitter", "count": 1}]
    second = staff.get(f"/api/v1/metrics/breakdown/?{urlsplit(first['next']).query}").json()
    assert (second["count"], second["results"]) == (3, [{"value": "a.example", "count": 1}])


def test_new_hits_show_once_and_dropped_days_are_named(imported, staff, metrics, settings):
    with time_machine.travel(at("2024-05-19T10:00"), tick=False):
        imported([access(), access("2024-05-19T10:00")])
        counted()
        day_files.prepare()
        assert metrics(FIRST, LAST, page="/a")["totals"]["pv"] == 2
        # The first is the view that the log has too.
        for address in ("203.0.113.7", "203.0.113.8"):
            record_hit(address.replace(".", ""), address, CHROME, url="/a")
        assert metrics(FIRST, LAST, page="/a")["totals"]["pv"] == 3
        settings.TRAFFIC_RETENTION_DAYS = 1
        counted()
        answer = metrics(FIRST, LAST, page="/a")
        assert (answer["totals"]["pv"], answer["days_without_raw_hits"]) == (2, [FIRST])
        assert metrics(FIRST, LAST)["totals"]["pv"] == 3
        query = {"from": FIRST, "to": LAST, "page": "/a", "dimension": "os"}
        assert "are no longer kept" in staff.get("/dashboard/", query).text
        assert staff.get("/api/v1/metrics/breakdown/", query)["X-Days-Left-Out"] == "1"
    with time_machine.travel(timedelta(hours=1)):
        day_files.tidy()
    assert [path.name[:10] for path in (settings.HOME / "traffic-days").iterdir()] == [LAST]


@pytest.mark.parametrize(
    ("query", "host", "expected"),
    [
        ("", "mp.weixin.qq.com", ("WeChat", "Organic Social", "")),
        ("", "tieba.baidu.com", ("Baidu Tieba", "Organic Social", "")),
        ("", "google.co.uk", ("Google", "Organic Search", "")),
        ("", "mail.google.com", ("Gmail", "Email", "")),
        ("", "google.evil.com", ("google.evil.com", "Referral", "")),
        ("", "notbaidu.com", ("notbaidu.com", "Referral", "")),
        ("utm_source=chatgpt.com", "", ("chatgpt.com", "AI Assistants", "")),
        ("UTM_Source=weibo&utm_campaign=a+b", None, ("weibo", "Organic Social", "a b")),
        ("utm_source=x&utm_medium=CPC", "baidu.com", ("x", "Paid", "")),
        ("utm_campaign=inner", None, None),
    ],
)
def test_origins(query, host, expected):
    assert origin_of(query, host) == expected
