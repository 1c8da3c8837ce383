from datetime import datetime

import pytest

from blogrec.behavior.models import Event, GuestEvent, Kind
from tests.factories import make_post, make_user
from tests.pages import signed_in

PAGE, API = "/me/statistics/", "/api/v1/me/statistics/"
DAYS = {"from": "2024-03-04", "to": "2024-03-06"}


def at(text):
    return int(datetime.fromisoformat(f"2024-03-{text}+05:45").timestamp())


@pytest.fixture
def posts(db, settings):
    settings.TIME_ZONE = "Asia/Kathmandu"
    ann, bob = make_user("ann"), make_user("bob", is_staff=True)
    first, second = make_post("First", author=ann), make_post("Second", author=ann)
    others = make_post("Not hers", author=bob)
    for post, kind, time in [
        (first, Kind.VIEW, at("03 23:59:59")),
        (first, Kind.LIKE, at("04 00:00:00")),
        (first, Kind.FAVORITE, at("06 23:59:59")),
        (second, Kind.VIEW, at("04 12:00:00")),
        (second, Kind.LIKE, at("07 00:00:00")),
        (second, Kind.FAVORITE, None),
        (others, Kind.VIEW, at("05 12:00:00")),
    ]:
        Event.objects.create(user=bob, post=post, kind=kind, time=time)
    for guest in "ab":
        GuestEvent.objects.create(guest=guest, post=second, kind=Kind.VIEW, time=at("04 12:10:00"))
    return first, second, others


def test_an_author_sees_their_posts_by_the_sites_days(posts):
    ann = signed_in(posts[0].author)
    answer = ann.get(API, DAYS).json()
    assert answer["totals"] == {"views": 3, "likes": 1, "favorites": 1}
    assert answer["previous"] == {"views": 1, "likes": 0, "favorites": 0}
    assert [(row["title"], row["views"]) for row in answer["posts"]] == [
        ("Second", 3),
        ("First", 0),
    ]
    assert ann.get(API, DAYS | {"format": "csv"}).text.split()[1:] == [
        "2024-03-04,3,1,0",
        "2024-03-05,0,0,0",
        "2024-03-06,0,0,1",
    ]
    page = ann.get(PAGE, DAYS).text
    assert "Second" in page
    assert "+200%" in page
    assert "Not hers" not in page


def test_other_steps_and_a_single_post(posts):
    def views(**query):
        series = signed_in(posts[0].author).get(API, DAYS | query).json()["series"]
        return {row["start"]: row["views"] for row in series if row["views"]}

    assert views(by="hour") == {"2024-03-04T12:00:00": 3}
    assert views(by="week", **{"from": "2024-03-01"}) == {"2024-03-01": 1, "2024-03-04": 3}
    assert views(post=posts[0].pk, **{"from": "2024-03-01"}) == {"2024-03-03": 1}


@pytest.mark.parametrize("route", [PAGE, API])
def test_nobody_else_sees_them(posts, client, route):
    staff = signed_in(posts[2].author)
    assert client.get(route).status_code in (302, 401)
    assert staff.get(route, {"post": posts[0].pk}).status_code == 404
    assert staff.get(route, {"post": 10**30}).status_code == 404
    assert staff.get(route, {"from": "2024-03-09", "to": "2024-03-01"}).status_code == 400
