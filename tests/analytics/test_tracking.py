import socket
from concurrent.futures import ThreadPoolExecutor
from ipaddress import ip_network

import pytest
from django.db import connection
from django.test import Client
from django.utils import timezone

from analytics.models import Hit, Site
from blogrec.blog.models import Post
from blogrec.core.registry import JOBS
from tests.analytics.logs import BAIDU, CHROME, HEADLESS, counted, report
from tests.browser import open_page
from tests.factories import make_post

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("plain_addresses")]


def send(headers=None, peer="203.0.113.7", client=None, **fields):
    fields = {"url": "http://testserver/a", "visitor": "ann"} | fields
    return (client or Client(enforce_csrf_checks=True)).post(
        "/track/", fields, headers={"User-Agent": CHROME} | (headers or {}), REMOTE_ADDR=peer
    )


def test_the_server_sets_the_time_and_address():
    claims = {"time": "2001-01-01", "address": "198.51.100.1", "session": "mine"}
    page = {"url": "http://testserver/a?b=1#c", "referrer": "http://testserver/"}
    assert send(title="🚀" * 400, **page, **claims).status_code == 204
    hit = Hit.objects.get()
    assert (hit.url, hit.referrer, hit.title) == ("/a?b=1", "/", "🚀" * 300)
    assert (hit.address, hit.time.date()) == ("203.0.113.7", timezone.now().date())


@pytest.mark.parametrize(
    ("peer", "forwarded", "client"),
    [
        ("10.0.0.1", "198.51.100.1, 203.0.113.7", "203.0.113.7"),
        ("192.0.2.1", "198.51.100.1, 203.0.113.7", "192.0.2.1"),
        ("10.0.0.1", "[2001:db8::7]:443", "2001:db8::7"),
        ("::ffff:203.0.113.7", "", "203.0.113.7"),
        ("0:0:0:0:0:0:0:1", "", "::1"),
    ],
)
def test_only_listed_proxies_say_who_the_client_is(settings, peer, forwarded, client):
    settings.TRUSTED_PROXIES = [ip_network("10.0.0.1")]
    send({"X-Forwarded-For": forwarded}, peer)
    assert Hit.objects.get().address == client


@pytest.mark.parametrize("header", ["DNT", "Sec-GPC"])
def test_a_wish_not_to_be_tracked_is_honored(header):
    assert send({header: "1"}).status_code == 204
    assert not Hit.objects.exists()


@pytest.mark.parametrize(
    ("fields", "status"),
    [
        ({"url": ""}, 400),
        ({"url": "ftp://testserver/"}, 400),
        ({"url": "http://["}, 400),
        ({"visitor": "a|b"}, 400),
        ({"title": "a\0"}, 400),
        ({"title": "a" * 40_000}, 413),
        ({"url": "https://unlisted.example/"}, 403),
        ({"headers": {"Origin": "https://unlisted.example"}}, 403),
    ],
)
def test_a_bad_hit_is_refused(fields, status):
    assert send(**fields).status_code == status
    assert not Hit.objects.exists()


def test_a_site_that_staff_list_can_report(staff):
    def add(host):
        return staff.post("/admin/analytics/site/add/", {"host": host}).status_code

    assert [add("https://例子.Example/a"), add("例子.example"), add("not a host")] == [
        302,
        200,
        200,
    ]
    origin = f"https://{Site.objects.get().host}"
    assert send({"Origin": origin}, url=f"{origin}/b").status_code == 204
    assert Hit.objects.get().url == "https://xn--fsqu00a.example/b"


def test_the_rate_is_limited_for_each_address(settings):
    settings.RATE_LIMITS = settings.RATE_LIMITS | {"track": "2/d"}
    assert [send().status_code for _ in range(3)] == [204, 204, 429]
    assert send(peer="203.0.113.8").status_code == 204
    assert Hit.objects.count() == 3


def test_a_hit_is_stored_and_shown_with_redis_down_and_no_worker(settings, staff):
    with socket.socket() as refusing:
        refusing.bind(("127.0.0.1", 0))
        url = f"redis://127.0.0.1:{refusing.getsockname()[1]}"
        down = {"BACKEND": "django_redis.cache.RedisCache", "LOCATION": url}
        settings.CACHES = {"default": down | {"OPTIONS": {"IGNORE_EXCEPTIONS": True}}}
        assert send().status_code == 204
        assert staff.get("/api/v1/metrics/").json()["totals"]["pv"] == 1


def test_a_session_ends_after_30_idle_minutes(tracked):
    hits = [tracked(f"2024-05-17T{time}") for time in ["09:00", "09:30", "09:59", "10:29:01"]]
    assert [hit.page_count for hit in hits] == [1, 2, 3, 1]
    assert [hit.session == hits[0].session for hit in hits] == [True, True, True, False]


def test_bots_are_shown_apart_and_lift_nothing(staff, client):
    post = make_post()
    for agent, count in [(BAIDU, 100), (HEADLESS, 100), (CHROME, 1)]:
        Client().get(post.get_absolute_url(), headers={"User-Agent": agent})
        for number in range(count):
            send({"User-Agent": agent}, client=client, visitor=f"{len(agent)}-{number}")
    assert list(report().values()) == [[1, 1, 1, 1, 1, 201, 200]]
    assert staff.get("/api/v1/metrics/now/").json() == {"visitors": 1}
    assert Post.objects.get().reader_count == 1


def test_hits_and_refreshes_at_once_lose_nothing(transactional_db):
    def visit(number):
        try:
            assert send(visitor=f"v{number % 4}").status_code == 204
            JOBS["traffic"].refresh()
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(visit, range(12)))
    assert list(report().values()) == list(counted().values()) == [[12, 4, 4, 1, 4, 12, 0]]


def test_a_view_in_a_browser_appears_on_the_open_dashboard(live_server, staff):
    with open_page(live_server, user_agent=CHROME) as page:
        cookie = {"name": "sessionid", "value": staff.cookies["sessionid"].value}
        page.context.add_cookies([cookie | {"url": live_server.url}])
        page.add_init_script("navigator.globalPrivacyControl = true")
        page.goto("/dashboard/")
        assert page.inner_text("#metric-pv strong") == "0"

        reader = page.context.browser.new_page(user_agent=CHROME, locale="zh-CN")
        for path in ("/", "/hot/"):
            with reader.expect_response("**/track/"):
                reader.goto(live_server.url + path)
        page.wait_for_selector("#metric-pv strong:text-is('2')")
        assert page.inner_text(".visitors-now") == "1 visitor right now"
        assert (
            page.evaluate(
                "Chart.getChart(document.querySelector('canvas')).data.datasets[0].data.at(-1)"
            )
            == 2
        )
    facts = Hit.objects.order_by("pk").values_list("url", "language", "screen", "page_count")
    assert list(facts) == [("/", "zh-CN", "1280x720", 1), ("/hot/", "zh-CN", "1280x720", 2)]
