import re
import sqlite3
from contextlib import closing
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone
from playwright.sync_api import expect

from search.models import QUERY_LENGTH, QueryCount, SynonymGroup
from tests.browser import open_page
from tests.factories import make_post, make_user
from tests.pages import signed_in
from tests.search.asking import ask, found, rebuild, tick

pytestmark = pytest.mark.django_db


def test_typing_choosing_and_narrowing_in_a_browser(live_server):
    make_post("Docker 入门", category="Ops")
    make_post("Docker <b>tips</b>", category="Tools")
    tick()
    with open_page(live_server) as page:
        page.goto("/")
        page.get_by_role("combobox", name="Search").fill("doc")
        expect(page.get_by_role("option")).to_have_count(3)
        expect(page.get_by_role("option", name="Docker <b>tips</b>")).to_be_visible()
        page.keyboard.press("ArrowDown")
        page.keyboard.press("Enter")
        page.wait_for_url("**/search/?q=docker")
        expect(page.locator(".post-title mark")).to_have_text(["Docker", "Docker"])
        page.locator("#filters").get_by_role("link", name="Tools").click()
        expect(page.locator(".post-title")).to_have_text(["Docker <b>tips</b>"])
        page.locator("#filters").get_by_role("link", name="Tools").click()
        expect(page.get_by_role("status")).to_have_text("2 results")


def test_odd_queries_find_nothing_and_stay_text(client):
    make_post()
    tick()
    for query in [
        "",
        " ",
        "+++",
        '"',
        '""',
        "-",
        "*",
        "😀",
        "%_\\",
        "<script>x</script>",
        "锁" * 1000,
    ]:
        assert found(query) == [], query
        assert ask(query, route="suggestions/") == {"queries": [], "posts": []}
        page = client.get("/search/", {"q": query})
        assert page.status_code == 200
        assert "<script>x" not in page.text


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"q": "a" * 1001}, "up to 1000 characters"),
        ({"q": "a\0"}, "Null characters"),
        ({"since": "May"}, "Write dates as"),
        ({"since": "2025-01-02", "until": "2025-01-01"}, "ends before it begins"),
        ({"language": "fr"}, "not a valid choice"),
        ({"sort": "size"}, "not a valid choice"),
    ],
)
def test_bad_parameters_are_explained(client, parameters, message):
    parameters = {"q": "a"} | parameters
    assert message in client.get("/search/", parameters).text
    refused = client.get("/api/v1/search/", parameters)
    assert refused.status_code == 400
    assert message in refused.text


def test_the_page_shows_a_corrections_hits_and_takes_empty_fields(client):
    make_post("Kubernetes")
    tick()
    page = client.get("/search/?q=kuberentes&since=&until=&tag=&page=9").text
    assert "No post has that spelling. Showing results for:" in page
    assert "<mark>Kubernetes</mark>" in page
    assert re.search(r'<a href="\?q=kubernetes[^"]*">kubernetes</a>', page)


def test_the_boxes_take_the_longest_query(client):
    for path in ["/", "/search/"]:
        assert re.search(f'name="q"[^>]* maxlength="{QUERY_LENGTH}"', client.get(path).text)


def test_page_and_api_share_a_rate_limit(client, settings):
    settings.RATE_LIMITS = settings.RATE_LIMITS | {"search": "1/d"}
    assert client.get("/search/?q=a").status_code == 200
    for path in ["/search/", "/api/v1/search/", "/api/v1/search/suggestions/"]:
        assert client.get(path).status_code == 429


def test_staff_see_top_queries_and_those_that_found_nothing(client):
    make_post("Tea")
    tick()
    QueryCount.objects.create(day=timezone.localdate() - timedelta(10), text="old", searches=9)
    for parameters in ["q=Tea", "q=tea+", "q=tea&sort=date", "q=<i>无", "q="]:
        client.get(f"/search/?{parameters}")
    ask("ＴＥＡ")
    ask("te", route="suggestions/")
    staff = make_user("staff", is_staff=True)
    missed = {"query": "<i>无", "searches": 1, "misses": 1}
    assert ask("", staff, "report/", days=7) == {
        **{"days": 7, "searches": 4, "misses": 1, "found_nothing": [missed]},
        "top": [{"query": "tea", "searches": 3, "misses": 0}, missed],
    }
    page = signed_in(staff).get("/dashboard/search/").text
    assert "&lt;i&gt;无" in page
    assert "<dt>Number of searches</dt><dd>13</dd>" in page
    reader = signed_in(make_user())
    for path in ["/dashboard/search/", "/api/v1/search/report/"]:
        assert reader.get(path).status_code == 403
        assert client.get(path).status_code in (302, 401)


def test_old_queries_are_forgotten():
    for age in (89, 90):
        QueryCount.objects.create(day=timezone.localdate() - timedelta(age), text=str(age))
    rebuild()
    assert QueryCount.objects.get().text == "89"


@pytest.mark.skipif(connection.vendor != "sqlite", reason="SQLite has one write lock")
def test_search_answers_while_an_import_holds_the_database(transactional_db):
    make_post("Tea")
    tick()
    with closing(sqlite3.connect(connection.settings_dict["NAME"])) as importer:
        importer.execute("BEGIN IMMEDIATE")
        assert found("tea") == ["Tea"]
    assert not QueryCount.objects.exists()


def test_the_admin_refuses_entries_that_could_do_nothing():
    boss = signed_in(make_user("boss", is_staff=True, is_superuser=True))
    synonyms = "/admin/search/synonymgroup/add/"
    assert "at least two" in boss.post(synonyms, {"words": "k8s kubernetes"}).text
    assert "only symbols" in boss.post("/admin/search/dictionaryword/add/", {"text": "++"}).text
    boss.post(synonyms, {"words": "k8s、kubernetes"})
    assert SynonymGroup.objects.count() == 1
