from datetime import UTC, datetime
from xml.etree import ElementTree

import pytest

from blogrec.blog.actions import update_post
from blogrec.blog.models import Post
from blogrec.blog.web.views import sitemap
from tests.blog.pictures import upload
from tests.factories import make_post, make_user
from tests.pages import signed_in, titles

pytestmark = pytest.mark.django_db


def texts(response, path):
    assert response.status_code == 200
    return [element.text for element in ElementTree.fromstring(response.content).iterfind(path)]


@pytest.mark.parametrize("page", ["/", "/@writer/", "/categories/美食/", "/tags/c-sharp/"])
def test_feeds_hold_public_posts_as_text(page):
    filed = {"category": "美食", "tags": ["C#"]}
    post = make_post("<b>A & B\x08</b>", body="[me](/posts/x/)", summary="<i>", **filed)
    for hidden in ({"status": "friends"}, {"status": "draft"}, {"is_page": True}):
        make_post("Hidden", **filed, **hidden)
    client = signed_in(post.author)
    feed = client.get(f"{page}feed.xml")
    assert texts(feed, "{*}entry/{*}title") == ["<b>A & B</b>"]
    assert texts(feed, "{*}entry/{*}summary") == ["&lt;i&gt;"]
    assert 'href="http://testserver/posts/x/"' in texts(feed, "{*}entry/{*}content")[0]
    known = {"If-None-Match": feed["ETag"]}
    assert client.get(f"{page}feed.xml", headers=known).status_code == 304
    update_post(post, status="draft")
    empty = client.get(f"{page}feed.xml", headers=known)
    assert texts(empty, "{*}entry") == []
    known = {"If-None-Match": empty["ETag"]}
    assert client.get(f"{page}feed.xml", headers=known).status_code == 304


def test_the_sitemap_lists_public_addresses_and_splits(client, monkeypatch):
    make_post("你好", tags=["open"])
    make_post("About", is_page=True)
    make_post("Secret", status="private", tags=["secret"])
    paths = ["posts/%E4%BD%A0%E5%A5%BD/", "posts/about/", "tags/open/", "@writer/"]
    paths += ["", "hot/", "topics/", "archive/"]
    expected = {f"http://testserver/{path}" for path in paths}
    last = Post.objects.latest("pk").pk
    monkeypatch.setattr(sitemap, "POSTS_PER_PART", last + 1)
    assert set(texts(client.get("/sitemap.xml"), "{*}url/{*}loc")) == expected
    monkeypatch.setattr(sitemap, "POSTS_PER_PART", last - 1)
    parts = texts(client.get("/sitemap.xml"), "{*}sitemap/{*}loc")
    assert {url for part in parts for url in texts(client.get(part), "{*}url/{*}loc")} == expected
    assert "Sitemap: http://testserver/sitemap.xml" in client.get("/robots.txt").text


def test_sharing_tags(client):
    make_post('Say "hi"', summary="The gist")
    page = client.get("/posts/say-hi/?utm_source=x").text
    assert '<link rel="canonical" href="http://testserver/posts/say-hi/">' in page
    assert '"og:title" content="Say &quot;hi&quot;"' in page
    assert '"og:description" content="The gist"' in page


def test_months_follow_the_sites_time_zone(client, settings):
    settings.TIME_ZONE = "Asia/Shanghai"
    make_post("Old year", published_at=datetime(2024, 12, 31, 15, 59, tzinfo=UTC))
    make_post("New year", published_at=datetime(2024, 12, 31, 16, 0, tzinfo=UTC))
    assert titles(client.get("/archive/2024/12/")) == ["Old year"]
    assert 'href="/archive/2025/1/"' in client.get("/archive/").text
    assert client.get("/archive/2025/13/").status_code == 404
    assert client.get("/api/v1/archive/").json()["results"] == [
        {"month": "2025-01", "post_count": 1},
        {"month": "2024-12", "post_count": 1},
    ]
    (found,) = client.get("/api/v1/posts/?month=2025-01").json()["results"]
    assert found["title"] == "New year"


def test_staff_name_the_site(client):
    assert "/register/" in client.get("/").text
    boss = signed_in(make_user(is_staff=True, is_superuser=True))
    fields = {"name": "茶馆", "description": "Tea talk", "registration": "closed"}
    boss.post("/admin/blog/site/1/change/", fields | {"new_logo": upload()})
    page = client.get("/").text
    assert "Latest · 茶馆</title>" in page
    assert '"description" content="Tea talk"' in page
    assert '<img src="/media/' in page
    assert "/register/" not in page
    assert texts(client.get("/feed.xml"), "{*}title") == ["茶馆"]


def test_the_sites_public_address_is_used_wherever_it_is_asked_from(client, settings):
    settings.SITE_URL = "https://blog.example.org"
    make_post("One", body="[Hot](/hot/)")
    for path in ("/feed.xml", "/sitemap.xml", "/sitemap-0.xml", "/robots.txt", "/posts/one/"):
        text = client.get(path).text
        assert "https://blog.example.org/" in text
        assert "testserver" not in text
