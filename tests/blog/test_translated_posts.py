"""Posts that are linked as translations of each other."""

import random
import re
from datetime import UTC, datetime, timedelta

import pytest
from django.test import Client
from django.utils import timezone

from blogrec.blog.actions import delete_post, update_post
from blogrec.blog.models import Post
from blogrec.follows.actions import set_following
from blogrec.friends.actions import accept_request, send_request
from tests.factories import command, make_post, make_user
from tests.pages import signed_in, titles

pytestmark = pytest.mark.django_db

CHINESE = {"Accept-Language": "zh-CN"}


def make_pair(**chinese):
    english = make_post("Tea")
    return english, make_post(
        "茶", body="喝茶的方法", slug="cha", translation_of=english, **chinese
    )


def alternates(response):
    return dict(
        re.findall(r'link rel="alternate" hreflang="([^"]+)" href="([^"]+)"', response.text)
    )


def links():
    groups = {}
    for title, group in Post.objects.order_by("pk").values_list("title", "translation_group"):
        groups.setdefault(group, []).append(title)
    return [titles for group, titles in groups.items() if group]


def test_each_page_offers_the_other(client):
    english, chinese = make_post("Tea"), make_post("茶", body="喝茶的方法", slug="cha")
    assert alternates(client.get("/posts/tea/")) == {}
    typed = {"title": "Tea", "body": english.body, "translation_of": chinese.pk}
    signed_in(english.author).post("/me/posts/tea/edit/", typed)
    both = {"en": "http://testserver/posts/tea/", "zh-hans": "http://testserver/posts/cha/"}
    for url in ("/posts/tea/", "/posts/cha/", f"/sitemap-{english.pk // 1000}.xml"):
        assert alternates(client.get(url)) == both
    assert "<strong>中文</strong> · 茶</a>" in client.get("/posts/tea/").text
    assert client.get(f"/api/v1/posts/{chinese.pk}/").json()["translations"] == [
        {"id": english.pk, "language": "en", "title": "Tea", "url": both["en"]}
    ]
    update_post(chinese, status="draft")
    assert alternates(client.get("/posts/tea/")) == {}


@pytest.mark.parametrize("hidden", ["draft", "private", "friends", "later"])
def test_a_translation_that_the_reader_may_not_see_leaves_no_trace(client, hidden):
    later = {"published_at": timezone.now() + timedelta(days=1)}
    english, _ = make_pair(**(later if hidden == "later" else {"status": hidden}))
    friend = make_user("friend")
    send_request(friend, english.author)
    accept_request(english.author, friend)
    assert ("茶" in signed_in(friend).get("/posts/tea/").text) == (hidden == "friends")
    sitemap = f"/sitemap-{english.pk // 1000}.xml"
    for url in ("/posts/tea/", sitemap, f"/api/v1/posts/{english.pk}/"):
        assert not re.search("茶|/cha/|hreflang", client.get(url).text)
    for url in ("/", "/hot/"):
        assert titles(client.get(url, headers=CHINESE)) == ["Tea"]


def test_linking_takes_the_right_to_edit_both():
    english, chinese = make_post("Tea"), make_post("茶", body="喝茶", author=make_user("other"))
    author, api = signed_in(english.author), f"/api/v1/posts/{english.pk}/"
    typed = {"title": "Tea", "translation_of": chinese.pk}
    assert "Select a valid choice" in author.post("/me/posts/tea/edit/", typed).text
    assert author.patch(api, typed, "application/json").status_code == 400
    chosen = {"action": "link", "_selected_action": [english.pk, chinese.pk]}
    signed_in(make_user("staff", is_staff=True)).post("/admin/blog/post/", chosen)
    assert links() == []

    boss = signed_in(make_user("boss", is_staff=True, is_superuser=True))
    boss.post("/admin/blog/post/", chosen)
    assert "茶</a>" in boss.get(f"/admin/blog/post/{english.pk}/change/").text
    author.post("/me/posts/tea/edit/", typed)
    assert links() == [["Tea", "茶"]]
    boss.post("/admin/blog/post/", {"action": "unlink", "_selected_action": english.pk})
    assert links() == []


def test_links_are_replaced_undone_and_refused():
    english, _ = make_pair()
    better, same = make_post("好茶", body="喝茶"), make_post("Coffee")
    author, api = signed_in(english.author), f"/api/v1/posts/{english.pk}/"

    def link(other):
        return author.patch(api, {"translation_of": other}, "application/json")

    for wrong in (same, english):
        assert "other language" in link(wrong.pk).json()["translation_of"][0]
    assert links() == [["Tea", "茶"]]
    assert link(better.pk).json()["translations"][0]["title"] == "好茶"
    assert links() == [["Tea", "好茶"]]
    link(None)
    assert links() == []
    link(better.pk)
    delete_post(better)
    assert links() == []


def test_lists_show_one_version_and_count_it_once(settings):
    settings.PAGE_SIZE = 4
    chance, posts, reader = random.Random(7), [], make_user()
    for subject in range(12):
        other = None
        for language in chance.choice([["en"], ["zh-hans"], *[["en", "zh-hans"]] * 3]):
            fields = {name: chance.choice("ab") for name in ("category", "tags")}
            fields["published_at"] = datetime(2020, chance.choice([1, 2]), 9, tzinfo=UTC)
            title = f"{subject} {language}"
            other = make_post(title, chosen_language=language, translation_of=other, **fields)
            posts.append({"subject": subject, "language": language, "title": title, **fields})
    set_following(reader, other.author, True)
    send_request(reader, other.author)
    accept_request(other.author, reader)

    for language in ("en", "zh-hans"):
        client = signed_in(reader, headers={"Accept-Language": language})

        def expected(language=language, **only):
            listed = [post for post in posts if only.items() <= post.items()]
            listed.sort(key=lambda post: post["language"] == language)
            return sorted({post["subject"]: post["title"] for post in listed}.values())

        def check(page, api, wanted, client=client):
            pages = range(1, (len(wanted) + 3) // 4 + 1)
            shown = [title for n in pages for title in titles(client.get(page, {"page": n}))]
            answer = client.get(f"/api/v1/{api}&page_size=100").json()
            assert sorted(shown) == sorted(post["title"] for post in answer["results"]) == wanted
            assert answer["count"] == len(wanted)

        check("/", "posts/?", expected())
        check("/hot/", "posts/?ordering=hot", expected())
        check("/@writer/", "posts/?author=writer", expected())
        check("/following/", "me/feed/?", expected())
        check("/friends/feed/", "friends/feed/?", expected())
        check("/categories/a/", "posts/?category=a", expected(category="a"))
        check("/tags/b/", "posts/?tag=b&ordering=hot", expected(tags="b"))
        january = {post["title"] for post in posts if post["published_at"].month == 1}
        january = sorted(january.intersection(expected()))
        check("/archive/2020/1/", "posts/?month=2020-01", january)
        counts = {
            "categories/a/": len(expected(category="a")),
            "tags/b/": len(expected(tags="b")),
            "users/writer/": 12,
        }
        assert {url: client.get(f"/api/v1/{url}").json()["post_count"] for url in counts} == counts
        months = client.get("/api/v1/archive/").json()["results"]
        assert [month["post_count"] for month in months] == [12 - len(january), len(january)]


def test_a_filter_a_feed_and_the_authors_own_list_reach_the_other_version(client):
    english, _ = make_pair()
    assert titles(client.get("/?language=zh-hans")) == ["茶"]
    assert client.get("/api/v1/posts/?key=site:cha").json()["count"] == 1
    assert client.get("/feed.xml").text.count("<entry") == 2
    assert signed_in(english.author).get("/api/v1/me/posts/").json()["count"] == 2


def test_an_export_keeps_links(tmp_path):
    make_pair()
    make_post("Alone")
    command("export_posts", tmp_path / "posts.zip")
    Post.objects.all().delete()
    command("import_posts", tmp_path / "posts.zip", "--author=writer")
    assert [sorted(pair) for pair in links()] == [["Tea", "茶"]]
    assert titles(Client().get("/", headers=CHINESE)) == ["Alone", "茶"]
    update_post(Post.objects.get(title="Tea"), translation_of=None)
    command("import_posts", tmp_path / "posts.zip", "--author=writer")
    assert links() == []
