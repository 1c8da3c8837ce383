"""Query counts, and that nothing kept in memory outlives what it shows."""

import itertools
import re
from datetime import UTC, datetime, timedelta

import pytest
from django.contrib.auth.models import AnonymousUser
from django.test import Client
from django.utils import timezone

from blogrec.accounts.models import User
from blogrec.blog.actions import delete_post, update_post
from blogrec.blog.lists import Lists
from blogrec.blog.models import Post
from blogrec.blog.translations import link_translations
from blogrec.comments.models import Comment
from blogrec.friends.actions import block
from blogrec.friends.models import Friendship
from tests.factories import favorite, like, make_post, make_user
from tests.pages import button, queries, react, signed_in, titles
from tests.search.asking import tick

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(
    ("url", "first_visit", "return_visit"), [("/", 2, 3), ("/hot/", 4, 5), ("/posts/one/", 6, 5)]
)
def test_a_guests_queries(url, first_visit, return_visit):
    make_post("One", category="Food", tags=["tea"])
    make_post("Two")
    Client().get(url)
    guest = Client()
    assert queries(guest, url) == first_visit
    guest.get("/posts/one/")
    guest.get(url)
    assert queries(guest, url) == return_visit


@pytest.mark.parametrize(
    ("url", "for_guest", "for_account"),
    [
        ("/posts/one/", 22, 26),
        ("/search/?q=tea", 13, 17),
        ("/for-you/", 13, 27),
        ("/feed.xml", 6, 6),
    ],
)
def test_the_queries_of_a_page_whose_posts_were_not_shown_lately(url, for_guest, for_account):
    user, post = make_user(), make_post("One", category="Food", tags=["tea"])
    make_post("Two", tags=["tea"])
    for writer in (user, post.author):
        Comment.objects.create(post=post, author=writer, body="Hello")
    tick()
    counts = []
    for client in (Client(), signed_in(user)):
        client.get(url)
        Post.objects.update(updated_at=timezone.now())
        client.get("/topics/")
        counts.append(queries(client, url))
    assert counts == [for_guest, for_account]


def test_totals_follow_saves_without_counting_older_posts_again(client, monkeypatch):
    now, ticks = datetime(2030, 1, 1, tzinfo=UTC), itertools.count()
    monkeypatch.setattr(timezone, "now", lambda: now + timedelta(microseconds=next(ticks)))
    old = [make_post(name, category="Food", tags=["tea"]) for name in ("A", "B", "茶的故事")]
    make_post("Due", tags=["tea"], published_at=now + timedelta(days=1, seconds=1))
    now += timedelta(days=1)

    def totals():
        lists = Lists(AnonymousUser())
        tags = {tag.name: tag.post_count for tag in lists.tags()}
        return len(lists.newest()), sum(lists.category_counts().values()), tags

    assert totals() == (3, 3, {"tea": 3})
    # Behind the site's back, so it shows only once the older posts are counted again.
    old[0].tags.clear()
    new = make_post("New", tags=["tea", "cake"])
    assert totals() == (4, 3, {"tea": 4, "cake": 1})
    update_post(new, status="draft")
    assert totals() == (3, 3, {"tea": 3})
    update_post(old[1], tags=["tea", "pie"])
    assert totals() == (3, 3, {"tea": 2, "pie": 1})
    link_translations(old[1:])
    assert totals() == (2, 2, {"tea": 1, "pie": 1})
    now += timedelta(seconds=2)
    assert totals() == (3, 2, {"tea": 2, "pie": 1})


def test_no_list_makes_more_queries_for_more_rows():
    user = make_user()
    client = signed_in(user)
    pages = ["/", "/hot/", "/topics/", "/archive/", "/tags/all/", "/categories/all/", "/@reader/"]
    pages += ["/me/", "/me/favorites/", "/feed.xml", "/sitemap-0.xml"]
    lists = ["posts", "tags", "categories", "archive", "me/posts", "me/favorites"]

    def counts_after_adding(names):
        counts = {}
        for name in names:
            make_post(name, author=user, category=name, tags=[name])
        for url in [*pages, *(f"/api/v1/{name}/" for name in lists)]:
            # Every card has to be rendered afresh.
            Post.objects.update(updated_at=timezone.now())
            client.get("/topics/")
            counts[url] = queries(client, url)
        return counts

    favorite(user, make_post(author=make_user("first"), category="all", tags=["all"]))
    client.get("/")
    few = counts_after_adding("a")
    for name in "bcd":
        favorite(user, make_post(author=make_user(name), category="all", tags=["all", name]))
    many = counts_after_adding("efg")
    assert {url: count for url, count in many.items() if count > few[url]} == {}


HIDINGS = {
    "unpublished": lambda post: update_post(post, status="draft"),
    "for friends": lambda post: update_post(post, status="friends"),
    "postponed": lambda post: update_post(post, published_at=timezone.now() + timedelta(days=1)),
    "deleted": delete_post,
    "suspended": lambda post: (setattr(post.author, "is_active", False), post.author.save()),
    "by SQL": lambda post: Post.objects.filter(pk=post.pk).update(status="draft"),
    "author by SQL": lambda post: User.objects.filter(pk=post.author_id).update(is_active=False),
}


@pytest.mark.parametrize("how", HIDINGS)
def test_a_hidden_post_leaves_every_kept_page(how):
    make_post("Other")
    post = make_post("Secret", author=make_user("keeper"), tags=["clue"])
    pages = ["/", "/hot/", "/for-you/", "/posts/other/", "/api/v1/posts/", "/feed.xml"]
    assert all("Secret" in Client().get(url).text for url in pages)
    assert Client().get("/posts/secret/").status_code == 200
    HIDINGS[how](post)
    assert [url for url in pages if "Secret" in Client().get(url).text] == []
    assert Client().get("/posts/secret/").status_code == 404
    assert "SQL" in how or "clue" not in Client().get("/").text


@pytest.mark.parametrize("url", ["/", "/hot/", "/posts/one/"])
def test_visitors_get_only_their_own_state(url):
    post, fan = make_post("One"), make_user("alice")
    like(fan, post)
    assert button(signed_in(fan).get(url), post, "like") == (True, 1)
    assert "/me/posts/one/edit/" in signed_in(post.author).get("/posts/one/").text
    for client in (
        signed_in(make_user("bob"), enforce_csrf_checks=True),
        Client(enforce_csrf_checks=True),
    ):
        page = client.get(url)
        assert button(page, post, "like") == (False, 1)
        assert "alice" not in page.text
        assert "/edit/" not in page.text
        for token in set(re.findall(r'name="csrfmiddlewaretoken" value="(\w+)"', page.text)):
            assert react(client, post, "like", "off", csrfmiddlewaretoken=token).status_code == 302


@pytest.mark.parametrize("url", ["/", "/hot/"])
def test_friends_and_blocks_shape_each_readers_list(url):
    author, friend, foe = map(make_user, ["author", "friend", "foe"])
    Friendship.objects.create(low=author, high=friend)
    block(author, foe)
    make_post("Open", author=author)
    make_post("Close", author=author, status="friends")
    assert titles(signed_in(friend).get(url)) == ["Close", "Open"]
    assert titles(Client().get(url)) == ["Open"]
    assert titles(signed_in(foe).get(url)) == []
    Friendship.objects.all().delete()
    assert titles(signed_in(friend).get(url)) == ["Open"]


def test_deep_pages_continue_the_first_ones(client, settings, monkeypatch):
    settings.PAGE_SIZE = 2
    posts = [make_post(name) for name in "abcde"]
    like(make_user(), posts[1])

    def walk(url):
        return "".join("".join(titles(client.get(url, {"page": page}))) for page in (1, 2, 3))

    assert (walk("/"), walk("/hot/")) == ("edcba", "bedca")


def test_edits_show_at_once(client):
    post = make_post("Old", tags=["before"])
    for url in ("/", "/posts/old/"):
        client.get(url)
    update_post(post, title="New", tags=["after"])
    User.objects.update(nickname="Renamed")
    for url in ("/", "/posts/old/"):
        page = client.get(url).text
        assert all(text in page for text in (">New<", "/tags/after/", "Renamed"))
        assert "/tags/before/" not in page


def test_shared_suggestions_leave_out_what_is_not_for_the_reader():
    user = make_user()
    make_post("Opened")
    make_post("Own", author=user)
    like(user, make_post("Liked"))
    dull, foe = make_post("Dull"), make_post("Blocked", author=make_user("foe")).author
    make_post("Fresh")
    block(user, foe)
    client = signed_in(user)
    client.post(f"/posts/{dull.slug}/not-interested/", {"what": "post"})
    assert titles(client.get("/posts/opened/")) == ["Fresh"]
    assert len(titles(Client().get("/posts/opened/"))) == 5
    assert titles(client.get("/posts/opened/")) == ["Fresh"]


def test_readers_of_one_suggested_post_each_get_their_own_reason_and_menu():
    make_post("Soup", tags=["<food>"], category="Home")
    pages = {}
    for name, topic in (("ann", "<food>"), ("bob", "Home")):
        client = signed_in(make_user(name))
        client.post("/me/interests/", {"others": topic}, follow=True)
        pages[name] = client.get("/for-you/").text
    guests = Client().get("/for-you/").text
    assert "Because you follow &lt;food&gt;" in pages["ann"]
    assert "Because you follow Home" in pages["bob"]
    assert "@ann" not in pages["bob"]
    assert "not-interested" in pages["bob"]
    assert "Soup" in guests
    assert "Because you follow" not in guests
    assert "not-interested" not in guests


def test_a_guests_sign_in_link_leads_back_to_each_page(client):
    make_post("One")
    make_post("Two")
    for url, link in (
        ("/posts/one/", "?next=/posts/one/"),
        ("/posts/two/?a=1&b=2", "?next=/posts/two/%3Fa%3D1%26b%3D2"),
        ("/", ""),
        ("/?page=1", "?next=/%3Fpage%3D1"),
    ):
        assert f'class="button quiet" href="/sign-in/{link}"' in client.get(url).text


def test_signing_out_ends_a_copied_session():
    client, thief = signed_in(make_user()), Client()
    thief.cookies["sessionid"] = client.cookies["sessionid"].value
    assert thief.get("/me/").status_code == 200
    client.post("/sign-out/")
    assert thief.get("/me/").status_code == 302


def test_a_scheduled_post_joins_kept_lists_and_counts_when_it_is_due(client, monkeypatch):
    due = timezone.now() + timedelta(hours=1)
    make_post("Now", tags=["tea"])
    make_post("Later", tags=["tea", "soon"], published_at=due)
    assert titles(client.get("/")) == ["Now"]
    assert "/tags/soon/" not in client.get("/").text
    monkeypatch.setattr(timezone, "now", lambda: due + timedelta(seconds=1))
    assert titles(client.get("/")) == ["Later", "Now"]
    tags = client.get("/api/v1/tags/").json()["results"]
    assert [(tag["name"], tag["post_count"]) for tag in tags] == [("tea", 2), ("soon", 1)]


def test_the_hot_order_places_undated_and_ancient_posts(client, settings):
    settings.PAGE_SIZE = 2
    make_post("Ancient", published_at=datetime(1970, 1, 1, tzinfo=UTC))
    make_post("Old", published_at=timezone.now() - timedelta(days=90))
    like(make_user(), make_post("Liked", published_at=timezone.now() - timedelta(days=1)))
    undated = make_post("Undated")
    Post.objects.filter(pk=undated.pk).update(published_at=None, heat=0, freshness=0)
    pages = [titles(client.get("/hot/", {"page": page})) for page in (1, 2)]
    assert pages == [["Liked", "Undated"], ["Old", "Ancient"]]


def test_the_sidebar_shows_the_largest_categories(client):
    for name in [*"abcdefghijkl", "zoo", "zoo"]:
        make_post(category=name)
    sidebar = client.get("/").text.rpartition("<aside")[2]
    assert re.findall(r'href="/categories/(\w+)/"', sidebar) == ["zoo", *"abcdefghijk"]
