"""Slots, topics, hiding and paging, which hold even before the first run."""

from datetime import timedelta

import pytest
from django.utils import timezone

from blogrec.blog.models import Tag
from tests.factories import like, make_post, make_user, read
from tests.recommend.lists import suggested, titles

pytestmark = pytest.mark.django_db


@pytest.fixture
def ann(client):
    user = make_user("ann")
    client.force_login(user)
    return user


def liked_posts(count, name="old", author=None, likes=1):
    month_ago = timezone.now() - timedelta(days=30)
    posts = [
        make_post(f"{name} {n}", author=author or make_user(f"{name}-{n}"), published_at=month_ago)
        for n in range(count)
    ]
    for n in range(likes):
        like(make_user(f"{name}-fan-{n}"), *posts)
    return posts


def test_pages_leave_out_what_was_written_or_read_and_never_overlap(ann, client):
    posts = liked_posts(45)
    make_post("P1", author=ann)
    read(ann, make_post("P2"))
    first = titles(client)
    # Reading from page one, and others' likes, would both shift a list that was ranked anew.
    read(ann, *[post for post in posts if post.title in first[:4]])
    like(make_user("late"), *posts[:10])
    later = titles(client, page=2) + titles(client, page=3)
    assert sorted(first + later) == sorted(post.title for post in posts)


def test_a_newcomers_topic_brings_its_unread_post_to_page_one(ann, client):
    liked_posts(30)
    make_post("Lifetimes", tags=["Rust"], published_at=timezone.now() - timedelta(days=20))
    assert "Lifetimes" not in titles(client)
    assert "What do you like to read about?" in client.get("/for-you/").text

    page = client.post("/me/interests/", {"others": "rust"}, follow=True).text
    assert "Because you follow Rust" in page
    assert "What do you like to read about?" not in page
    assert titles(client)[0] == "Lifetimes"
    assert client.get("/api/v1/me/topics/").json() == {"categories": [], "tags": ["Rust"]}

    client.put("/api/v1/me/topics/", {"tags": []}, content_type="application/json")
    assert "Lifetimes" not in titles(client)
    client.post("/me/interests/", {"tags": [Tag.objects.get().pk]})
    assert titles(client)[0] == "Lifetimes"


def test_a_topic_that_only_drafts_have_is_unknown(ann, client):
    make_post("Secret", tags=["Merger"], status="draft")
    assert (
        "No post is about “Merger” yet." in client.post("/me/interests/", {"others": "Merger"}).text
    )
    answer = client.put("/api/v1/me/topics/", {"tags": ["Merger"]}, content_type="application/json")
    assert answer.status_code == 400
    assert (
        "Merger"
        not in client.post("/me/interests/", {"tags": [Tag.objects.get().pk]}, follow=True).text
    )
    assert not ann.follows.exists()


def test_an_untried_post_gets_the_sixth_slot(client):
    liked_posts(12, likes=25)
    make_post("Just out")
    rows = suggested(client)
    assert (rows[5]["title"], rows[5]["reason"]) == ("Just out", "New, and few have read it yet")


def test_no_author_has_more_than_three_slots_in_ten(client):
    liked_posts(105, "star", author=make_user("star"), likes=2)
    liked_posts(15, "other")
    by_star = [title.startswith("star") for title in titles(client)]
    assert by_star == ([True] * 3 + [False] * 7) * 2


def test_a_blog_of_one_author_still_fills_the_page(client):
    liked_posts(21, author=make_user("solo"))
    assert len(titles(client)) == 20


def test_not_interested_hides_a_post_or_an_author_until_undone(ann, client):
    bore = make_user("bore")
    dull, _ = liked_posts(2)
    liked_posts(2, "boring", author=bore)
    client.post(f"/posts/{dull.slug}/not-interested/", {"what": "post"})
    hidden = client.post("/api/v1/me/hidden/", {"author": "bore"}, content_type="application/json")
    make_post("boring, again", author=bore)
    assert titles(client) == ["old 1"]
    assert "old 0" in client.get("/me/interests/").text

    client.force_login(make_user("bob"))
    assert client.delete(f"/api/v1/me/hidden/{hidden.json()['id']}/").status_code == 404
    client.force_login(ann)
    assert client.delete(f"/api/v1/me/hidden/{hidden.json()['id']}/").status_code == 204
    assert len(titles(client)) == 4


def test_staff_see_impressions_and_clicks_by_slot(client):
    liked_posts(2)
    for _ in range(3):
        client.get("/for-you/")
    assert client.post("/for-you/click/for-you/2/").status_code == 204
    assert client.post("/for-you/click/for-you/999/").status_code == 404
    assert client.get("/api/v1/recommendations/quality/").status_code == 401

    client.force_login(make_user("staff", is_staff=True))
    assert client.get("/api/v1/recommendations/quality/").json()["slots"] == [
        {"place": "for-you", "slot": 1, "impressions": 3, "clicks": 0},
        {"place": "for-you", "slot": 2, "impressions": 3, "clicks": 1},
    ]
    assert "33.3%" in client.get("/dashboard/recommendations/").text
