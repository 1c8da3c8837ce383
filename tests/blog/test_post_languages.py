"""Choosing a post's language, and lists in one language."""

import html
import re
from datetime import UTC, datetime, timedelta

import pytest
from django.test import Client
from django.utils import timezone
from playwright.sync_api import expect

from blogrec.blog.actions import update_post
from blogrec.blog.models import Post
from blogrec.follows.actions import set_following
from blogrec.friends.actions import block
from tests.browser import open_page
from tests.factories import PASSWORD, like, make_post, make_user
from tests.pages import queries, signed_in, titles

pytestmark = pytest.mark.django_db
CHINESE = "这是文章的正文，写得很短。"
MAY = datetime(2024, 5, 10, tzinfo=UTC)
FILTER = 'aria-label="Filter by language"'


def stored():
    return Post.objects.values_list("language", "chosen_language").get()


def test_a_choice_outlasts_edits_and_automatic_follows_the_text():
    author, url = signed_in(make_user()), "/me/posts/notes/edit/"
    author.post("/me/write/", {"title": "Notes", "body": CHINESE, "language": "en"})
    assert '<option value="en" selected>' in author.get(url).text
    author.post(url, {"title": "Notes", "body": CHINESE * 2})
    author.post("/me/posts/notes/publish/")
    assert stored() == ("en", "en")
    author.post(url, {"title": "Notes", "body": CHINESE, "language": ""})
    assert stored() == ("zh-hans", "")
    author.post(url, {"title": "Notes", "body": "Now it is in English.", "language": ""})
    assert stored() == ("en", "")


def test_a_conflict_shows_the_language():
    post = update_post(make_post(), chosen_language="zh-hans")
    fields = {"title": post.title, "language": "", "revision": 1}
    refused = signed_in(post.author).post(f"/me/posts/{post.slug}/edit/", fields).text
    assert "<h3>Language</h3>" in refused
    assert "<del>中文</del>" in refused and "<ins>Automatic</ins>" in refused


@pytest.mark.django_db(transaction=True)
def test_the_choice_is_autosaved_and_previewed(live_server):
    make_user()
    with open_page(live_server) as page:
        page.goto("/sign-in/?next=/me/write/")
        page.fill("[name=username]", "reader")
        page.fill("[name=password]", PASSWORD)
        page.press("[name=password]", "Enter")
        page.fill("[name=title]", "Notes")
        page.select_option("#editor [name=language]", "zh-hans")
        expect(page.locator("#preview .prose")).to_have_attribute("lang", "zh-hans")
        expect(page.locator("#editor-status")).to_contain_text("Autosaved", timeout=20_000)
        page.goto(page.url)
        expect(page.locator("#editor [name=language]")).to_have_value("zh-hans")
        page.click("#publish")
        page.wait_for_url("**/posts/notes/")
    assert stored() == ("zh-hans", "zh-hans")


def test_staff_choose_in_the_admin_site():
    post = make_post()
    staff = signed_in(make_user(is_staff=True, is_superuser=True))
    fields = {"title": "A", "status": "published", "chosen_language": "zh-hans"}
    assert staff.post(f"/admin/blog/post/{post.pk}/change/", fields).status_code == 302
    assert stored() == ("zh-hans", "zh-hans")


@pytest.fixture
def both():
    filed = {"category": "Food", "tags": ["tea"], "published_at": MAY}
    return make_post("One", **filed), make_post("二", body=CHINESE, **filed)


@pytest.mark.parametrize(
    "url",
    [
        "/",
        "/hot/",
        "/categories/food/",
        "/tags/tea/",
        "/@writer/",
        "/archive/2024/5/",
        "/following/",
    ],
)
def test_every_list_filters(both, url):
    reader = make_user()
    set_following(reader, both[0].author, True)
    client = signed_in(reader)
    assert titles(client.get(url, {"language": "en"})) == ["One"]
    assert titles(client.get(url, {"language": "zh-CN"})) == ["二"]
    for query in [{}, {"language": "fr"}]:
        page = client.get(url, query)
        assert sorted(titles(page)) == ["One", "二"] and FILTER in page.text
    update_post(both[0], chosen_language="zh-hans")
    assert sorted(titles(client.get(url, {"language": "zh"}))) == ["One", "二"]
    empty = client.get(url, {"language": "en"}).text
    assert "No posts here in this language" in empty and FILTER not in empty


@pytest.mark.parametrize("url", ["/", "/categories/food/", "/tags/tea/", "/@writer/"])
def test_a_filtered_page_leads_to_a_filtered_feed(both, client, url):
    address = f"{url}feed.xml?language=zh-hans"
    assert f'href="{address}"' in client.get(url, {"language": "zh"}).text
    feed = client.get(address).text
    assert re.findall(r'<entry xml:lang="(.*?)"><title>(.*?)<', feed) == [("zh-hans", "二")]
    assert f'<link href="http://testserver{address}" rel="self"' in feed
    assert f"<id>http://testserver{url}?language=zh-hans</id>" in feed


def test_the_archive_counts_one_language(both, client):
    make_post("Earlier", published_at=MAY - timedelta(days=40))
    months = r'href="(/archive/\d[^"]*)".*?class="count">(\d+)'
    page = client.get("/archive/?language=zh-hans").text
    assert re.findall(months, page) == [("/archive/2024/5/?language=zh-hans", "1")]


@pytest.mark.parametrize("url", ["/", "/hot/"])
def test_paging_keeps_the_filter(client, settings, monkeypatch, url):
    settings.PAGE_SIZE = 2
    for number in range(5):
        make_post(f"Post {number}")
        make_post(f"文章 {number}", body=CHINESE)
    seen, query = [], "?language=zh-hans"
    while query:
        page = client.get(url + query)
        assert f'rel="canonical" href="http://testserver{url}{html.escape(query)}"' in page.text
        seen += titles(page)
        following = re.search(r'rel="next" href="([^"]+)"', page.text)
        query = following and html.unescape(following[1])
    assert seen == [f"文章 {number}" for number in reversed(range(5))]


def test_the_filter_costs_no_query_and_hot_follows_likes(both, client):
    make_post("三", body=CHINESE, published_at=MAY + timedelta(seconds=1))
    for url in ["/", "/hot/", "/?language=zh", "/hot/?language=zh"]:
        Client().get(url)
        assert queries(Client(), url) == queries(Client(), url.partition("?")[0])
    like(make_user(), both[1])
    assert titles(client.get("/hot/?language=zh")) == ["二", "三"]


def test_posts_that_a_visitor_cannot_see_are_neither_listed_nor_hinted_at(client):
    make_post("One")
    reader, rude = make_user(), make_user("rude")
    for status in ["draft", "private", "friends"]:
        make_post("秘密", body=CHINESE, status=status)
    make_post("将来", body=CHINESE, published_at=timezone.now() + timedelta(days=1))
    assert FILTER not in client.get("/").text
    assert titles(client.get("/?language=zh")) == titles(client.get("/hot/?language=zh")) == []
    make_post("无礼", body=CHINESE, author=rude)
    block(reader, rude)
    assert FILTER in client.get("/").text
    page = signed_in(reader).get("/?language=zh")
    assert titles(page) == [] and FILTER not in page.text
