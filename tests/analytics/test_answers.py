"""Reading, places, goals and missing pages; the seeded ones against DuckDB's count."""

import random
from datetime import timedelta
from urllib.parse import quote

import duckdb
import polars as pl
import pytest
import time_machine
from bs4 import BeautifulSoup
from django.core.management import CommandError
from django.test import Client
from django.utils import timezone
from mmdb_writer import MMDBWriter
from netaddr import IPSet

from analytics.client_hints import REDUCED_AGENT
from analytics.models import Hit, Shard
from blogrec.subscriptions.models import SubscriptionRequest
from tests.analytics.logs import BAIDU, CHROME, IPHONE, access, at, counted
from tests.browser import open_page
from tests.factories import PASSWORD, make_post, make_user
from tests.pages import signed_in

pytestmark = pytest.mark.django_db
DAY = "2024-05-17"
SOURCES = {"": "", "https://www.baidu.com/": "Baidu", "https://a.example/x": "a.example"}
RECORDS = {
    "203.0.113.0/24": {
        "country": {"iso_code": "CN"},
        "subdivisions": [{"names": {"en": "Guangdong"}}],
    },
    "198.51.100.0/24": {"country_code": "DE", "region": "Berlin"},
    "2001:db8::/32": {"country": "JP"},
}
PLACES = {
    "203.0.113.": ("CN", "Guangdong, CN"),
    "198.51.100.": ("DE", "Berlin, DE"),
    "2001:db8::": ("JP", ""),
    "192.0.2.": ("", ""),
}


def write_places(folder):
    writer = MMDBWriter(ip_version=6, ipv4_compatible=True)
    for network, record in RECORDS.items():
        writer.insert_network(IPSet([network]), record)
    writer.to_db_file(str(folder / "geoip.mmdb"))


def browser(address="203.0.113.7", agent=CHROME, user=None):
    options = {"REMOTE_ADDR": address, "headers": {"User-Agent": agent}}
    return signed_in(user, **options) if user else Client(**options)


def view(client, path, visitor="ann", **fields):
    fields |= {"url": f"http://testserver{quote(path)}", "visitor": visitor}
    assert client.post("/track/", fields).status_code == 204


def rows(answer):
    return [tuple(row.values()) for row in answer["results"]]


def test_new_figures_follow_the_filters(metrics, staff, tmp_path):
    write_places(tmp_path)
    with time_machine.travel(at(DAY)):
        posts = [make_post("One"), make_post("中文"), make_post("Other", author=make_user("other"))]
    chance, views, now = random.Random(0), [], at(f"{DAY}T01:00")
    for visit in range(24):
        network, referrer = chance.choice(list(PLACES)), chance.choice(list(SOURCES))
        client, has_liked = browser(f"{network}{visit + 1}"), False
        for number in range(chance.randint(1, 3)):
            now += timedelta(seconds=chance.randrange(1, 200))
            page = f"/posts/{(post := chance.choice(posts)).slug}/"
            read = {"seconds": chance.randrange(5000), "scroll": chance.choice([10, 99, 100])}
            read, likes = read if chance.random() < 0.7 else {}, chance.random() < 0.3
            with time_machine.travel(now, tick=False):
                came_from = "http://testserver/" if number else referrer
                view(client, page, f"v{visit}", view=f"{number}", referrer=came_from)
                if visit == 23:
                    # What comes after a day's file was made must still show.
                    metrics(DAY)
                for report in [read, {"seconds": 0, "scroll": 0}] if read else []:
                    client.post("/track/", {"visitor": f"v{visit}", "view": number, **report})
                if likes and not has_liked:
                    has_liked = client.put(f"/api/v1/posts/{post.pk}/like/").status_code < 300
                    assert has_liked
            facts = page, SOURCES[referrer], *PLACES[network], *(read.values() or [None, None])
            views.append((visit, int(now.timestamp()), *facts, has_liked))
    database = duckdb.connect()
    database.execute("""create table raw (visit int, time bigint, page text, source text,
        country text, region text, seconds int, scroll int, likes bool)""")
    database.executemany("insert into raw values (?, ?, ?, ?, ?, ?, ?, ?, ?)", views)
    database.execute("""create table views as select *,
        case when bool_or(likes) over (partition by visit) then 'like' end as goal,
        case when seconds is null then lead(time) over (partition by visit order by time) - time
            else least(seconds, 3600) end as stay from raw""")
    reading = "avg(stay), avg(scroll) / 100, avg((scroll = 100)::int)"
    names = ["time_on_page", "scroll_depth", "read_to_end"]

    def sql(select, filters, rest=""):
        where = "".join(f" and {name} = ?" for name in filters)
        query = f"select {select} from views where true {where} {rest}"
        return database.execute(query, list(filters.values())).fetchall()

    ranked = "group by 1 order by 2 desc, 1"
    for filters in [{}, {"country": "CN"}, {"goal": "like"}, {"region": "", "page": "/posts/one/"}]:
        answer = metrics(DAY, **filters)
        assert [answer[name] for name in names] == pytest.approx(sql(reading, filters)[0])
        expected = [pytest.approx(it) for it in sql(f"page, count(*), {reading}", filters, ranked)]
        assert rows(metrics(DAY, route="reading/", **filters)) == expected
        for name, unit in {"country": "*", "region": "*", "goal": "distinct visit"}.items():
            expected = sql(f"{name}, count({unit})", filters, f"and {name} is not null {ranked}")
            assert rows(metrics(DAY, route="breakdown/", dimension=name, **filters)) == expected
        goals = (
            "source, count(distinct visit), 0, 0, count(distinct visit) filter (goal = 'like'), 0"
        )
        expected = sql(goals, filters, "group by 1 order by 5 desc, 2 desc, 1")
        assert rows(metrics(DAY, route="goals/", **filters)) == expected

    span, author = {"from": DAY, "to": DAY}, signed_in(posts[0].author)
    own, mine = author.get("/api/v1/me/statistics/", span).json(), "and page != '/posts/other/'"
    assert rows({"results": own["sources"]}) == sql("source, count(*)", {}, f"{mine} {ranked}")
    assert list(own["reading"].values()) == pytest.approx(sql(reading, {}, mine)[0])
    assert "Read to the end" in author.get("/me/statistics/", span).text
    assert staff.get("/api/v1/me/statistics/", span).json()["sources"] == []
    assert "德国" in staff.get("/dashboard/", span, headers={"Accept-Language": "zh-CN"}).text
    assert "Baidu" in staff.get("/dashboard/goals/", span).text
    export = b"".join(staff.get("/api/v1/metrics/goals/", span | {"format": "csv"})).decode()
    assert "source,visits,registration,subscription,like,comment" in export


def test_work_on_the_site_is_no_traffic(imported):
    post = make_post("中文")
    author, work = browser(user=post.author), ["/dashboard/", "/settings/", "/me/write/"]
    for path in [*work, f"/posts/{post.slug}/", "/hot/"]:
        view(author, path)
    view(browser(user=make_user()), f"/posts/{post.slug}/")
    assert [hit.url for hit in Hit.objects.order_by("pk")] == ["/hot/", post.get_absolute_url()]
    imported([access(request=f"GET {path}") for path in [*work, "/administration/"]])
    assert counted()[DAY][0] == 1


def test_a_hinted_model_gives_the_brand_and_a_log_adds_no_second_view(imported, metrics):
    with time_machine.travel(at(f"{DAY}T10:00"), tick=False):
        view(browser(agent=REDUCED_AGENT), "/a", model="SM-S9180")
        view(browser("192.0.2.1", IPHONE), "/a", "bo", model="Pixel 8")
        imported([access(agent=REDUCED_AGENT)])
        assert counted()[DAY][0] == 2
    brands = rows(metrics(DAY, route="breakdown/", dimension="brand"))
    assert brands == [("Apple", 1), ("Samsung", 1)]


def test_logs_get_places_unless_their_addresses_were_hashed_before(
    imported, metrics, settings, tmp_path
):
    def countries():
        counted()
        return dict(rows(metrics(DAY, route="breakdown/", dimension="country")))

    imported([access(address="203.0.113.1")])
    settings.TRAFFIC_HASH_ADDRESSES = False
    imported([access(address="198.51.100.1")])
    for shard in Shard.objects.all():
        pl.read_parquet(shard.path).drop("country", "region").write_parquet(shard.path)
    assert countries() == {"": 2}
    settings.TRAFFIC_HASH_ADDRESSES = True
    (tmp_path / "geoip.mmdb").write_text("Not found")
    with pytest.raises(CommandError, match="not an MMDB file"):
        imported([access(address="2001:db8::1")])
    view(browser(), "/a")
    write_places(tmp_path)
    imported([access(address="2001:db8::1")])
    assert countries() == {"": 1, "DE": 1, "JP": 1}


def test_missing_pages_are_listed_and_a_button_redirects(imported, metrics, staff, client):
    post, chance, lines, wanted = make_post("Hello world"), random.Random(0), [], []
    for number in range(60):
        page, status = chance.choice(["/2019/hello-word.html", "/旧"]), chance.choice([200, 404])
        referrer, agent = chance.choice(list(SOURCES)), chance.choice([CHROME, CHROME, BAIDU])
        address, path = f"10.0.0.{number}", quote(page)
        line = {"referrer": referrer and f"{referrer}?q=1", "agent": agent}
        if number % 3:
            lines.append(access(address=address, request=f"GET {path}", status=status, **line))
        if number % 3 != 1:
            with time_machine.travel(at(f"{DAY}T10:00:02"), tick=False):
                facts = {"referrer": line["referrer"], "is_missing": status == 404}
                view(browser(address, agent), page, f"v{number}", **facts)
        wanted.append((page, referrer, status, agent == BAIDU))
    imported(lines)
    database = duckdb.connect()
    database.execute("create table asked (page text, referrer text, status int, is_bot bool)")
    database.executemany("insert into asked values (?, ?, ?, ?)", wanted)
    assert counted()[DAY][0] == sum(row[2:] == (200, False) for row in wanted)
    query = "select page, referrer, count(*) from asked where status = 404 and not is_bot "
    expected = database.execute(f"{query} group by all order by 3 desc, 1, 2").fetchall()
    assert rows(metrics(DAY, route="missing/")) == expected
    assert rows(metrics(DAY, route="missing/", page="/旧")) == [
        row for row in expected if row[0] == "/旧"
    ]

    listing = f"/dashboard/missing/?from={DAY}&to={DAY}"
    button = BeautifulSoup(staff.get(listing).text, "html.parser").select_one(
        ".button[href*=hello]"
    )
    form = staff.get(button["href"]).context["form"].initial
    assert "No public post" in staff.post(button["href"], form | {"leads_to": "/posts/no/"}).text
    assert staff.post(button["href"], form).url == listing
    assert client.get("/2019/hello-word.html").url == post.get_absolute_url()
    assert "Redirected" in staff.get(listing).text


def test_a_redirect_leads_anywhere_on_the_site_and_nowhere_else(db, staff, client):
    def add(path, leads_to):
        return staff.post("/api/v1/redirects/", {"path": path, "leads_to": leads_to})

    post = make_post("Hello")
    for typed, address in [
        ("/posts/hello#end", "/posts/hello/#end"),
        ("http://testserver/search/?q=面", "/search/?q=%E9%9D%A2"),
        ("/", "/"),
        ("archive", "/archive/"),
    ]:
        made = add("/旧.html", typed).json()
        assert client.get("/旧.html").url == made["leads_to"] == address
    assert staff.get("/api/v1/redirects/").json()["results"] == [made]
    assert staff.delete(f"/api/v1/redirects/{made['id']}/").status_code == 204
    assert client.get("/旧.html").status_code == 404

    assert add("/tags/a/", "/tags/b/").status_code == 201
    assert add("/tags/b/", "/tags/c/").status_code == 201
    foreign = ["https://other.example/", "//other.example", "/\\other.example", "javascript:a"]
    for typed in [*foreign, "http://[", "/nowhere/", "/posts/%00/", "/tags/a/"]:
        assert list(add("/tags/c/", typed).json()) == ["leads_to"], typed
        fields = {"path": "/tags/c/", "target": typed}
        assert staff.post("/admin/transfer/redirect/add/", fields).context["errors"]
    add("/tags/c/", "/tags/c/?page=2")
    assert client.get("/tags/c/").status_code == 404

    add("/old", post.get_absolute_url())
    type(post).objects.update(status="draft")
    assert client.get("/old").status_code == 404
    assert "hello" not in staff.get("/api/v1/redirects/").text


def test_goals_count_what_succeeded_for_the_visit_that_did_it(metrics, settings):
    settings.EMAIL_HOST = "localhost"
    post, today = make_post(), timezone.localdate()
    reader, neighbor, page = browser(), browser(agent=IPHONE), post.get_absolute_url()

    def reached():
        answer = metrics(today - timedelta(3), today + timedelta(1), "goals/")
        return {source: counts for source, _visits, *counts in rows(answer) if any(counts)}

    with time_machine.travel(timezone.now() - timedelta(1)):
        view(reader, "/subscribe/", referrer="https://t.co/")
        reader.post("/subscribe/", {"email": "ann@example.org"})
    view(reader, "/", referrer="https://www.baidu.com/")
    view(reader, page, referrer="http://testserver/")
    view(neighbor, page, "bo")
    account = {"username": "ann", "password": PASSWORD}
    assert reader.post("/api/v1/auth/register/", account | {"password": "1"}).status_code == 400
    reader.put(f"/api/v1/posts/{post.pk}/like/", headers={"DNT": "1"})
    assert reached() == {}
    assert reader.post("/api/v1/auth/register/", account).status_code == 201
    reader.login(**account)
    for body in ("Good", "Very good"):
        assert reader.post(f"{page}comment/", {"body": body}).status_code == 302
    reader.post(f"/subscribe/confirm/?token={SubscriptionRequest.objects.get().token}")
    assert reached() == {"Baidu": [1, 0, 0, 1], "Twitter": [0, 1, 0, 0]}
    assert not Hit.objects.filter(url=page, goals__gt=0).exists()


@pytest.mark.browser
def test_a_browser_reports_its_model_how_far_it_read_and_a_missing_page(live_server):
    post = make_post(body="A line.\n\n" * 300)
    with open_page(live_server, user_agent=REDUCED_AGENT) as page:
        hints = {"platform": "Android", "platformVersion": "14", "architecture": ""}
        page.context.new_cdp_session(page).send(
            "Emulation.setUserAgentOverride",
            {
                "userAgent": REDUCED_AGENT,
                "userAgentMetadata": hints | {"model": "Pixel 8", "mobile": True},
            },
        )
        for path, scrolls in [(post.get_absolute_url(), False), (post.get_absolute_url(), True)]:
            with page.expect_response(lambda it: "url=" in (it.request.post_data or "")):
                page.goto(path)
            if scrolls:
                page.locator(".prose p").last.evaluate(
                    "it => it.scrollIntoView({behavior: 'instant'})"
                )
        page.goto("/gone/")
        for _ in range(100):
            hits = list(Hit.objects.order_by("pk"))
            if len(hits) == 3 and None not in (hits[0].scroll, hits[1].scroll):
                break
            page.wait_for_timeout(100)
    assert 0 < hits[0].scroll < 20 and hits[1].scroll == 100 and hits[1].seconds is not None
    assert [hit.is_missing for hit in hits] == [False, False, True]
    assert "Android 10; Pixel 8)" in hits[0].agent
