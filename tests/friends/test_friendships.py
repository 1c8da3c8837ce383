import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from django.core.exceptions import ValidationError
from django.db import IntegrityError, connection, transaction
from django.test import Client

from blogrec.friends import actions
from blogrec.friends.models import Block, Friendship
from blogrec.notifications.models import Notification
from tests.api import Api
from tests.browser import open_page
from tests.factories import make_post, make_user
from tests.friends.site import befriend, in_api, on_page, press
from tests.pages import signed_in, titles

pytestmark = pytest.mark.django_db


@pytest.fixture
def ann():
    return make_user("ann")


@pytest.fixture
def bob(ann):
    return make_user("bob")


def test_request_accept_and_unfriend_on_the_pages(ann, bob):
    assert press(ann, "request", bob) == ["Your request to bob is sent."]
    assert on_page(ann, "/friends/requests/sent/") == ["bob"]
    assert on_page(bob, "/friends/requests/") == ["ann"]
    assert press(ann, "accept", bob) == ["This person has no open request to you."]
    assert on_page(ann, "/friends/") == []

    assert press(bob, "accept", ann) == ["You and ann are friends."]
    assert press(ann, "cancel", bob) == ["You and bob are friends."]
    assert (on_page(ann, "/friends/"), on_page(bob, "/friends/")) == (["bob"], ["ann"])
    assert (on_page(ann, "/friends/?name=BO"), on_page(ann, "/friends/?name=x")) == (["bob"], [])

    press(bob, "unfriend", ann)
    assert on_page(ann, "/friends/") == on_page(bob, "/friends/requests/") == []


def test_every_step_in_the_api_is_safe_to_repeat(ann):
    odd = make_user("张/三")
    steps = [
        (ann, "put", "requests/sent/张/三", "request_sent"),
        (odd, "get", "with/ann", "request_received"),
        (odd, "delete", "requests/received/ann", "none"),
        (odd, "post", "requests/sent/ann", "request_sent"),
        (odd, "delete", "requests/received/ann", "request_sent"),
        (odd, "delete", "requests/sent/ann", "none"),
        (odd, "put", "requests/sent/ann", "request_sent"),
        (ann, "put", "requests/received/张/三", "friend"),
        (ann, "delete", "with/张/三", "none"),
        (ann, "put", "blocks/张/三", "blocked"),
        (ann, "delete", "blocks/张/三", "none"),
    ]
    for user, method, path, relation in steps:
        for _ in range(2):
            assert getattr(Api(user), method)(f"friends/{path}/").json()["relation"] == relation


def test_crossing_requests_become_one_friendship(ann, bob):
    press(bob, "request", ann)
    assert in_api(ann, "requests/received/") == ["bob"]
    assert in_api(bob, "requests/sent/") == ["ann"]
    assert press(ann, "request", bob) == ["You and bob are friends."]
    assert (in_api(ann, ""), in_api(bob, ""), Friendship.objects.count()) == (["bob"], ["ann"], 1)


@pytest.mark.parametrize(("answer", "friendships"), [(actions.send_request, 1), (actions.block, 0)])
def test_a_request_that_races_with_its_answer(transactional_db, answer, friendships):
    together = threading.Barrier(2, timeout=30)

    def act(action, one, other):
        together.wait()
        try:
            with suppress(ValidationError):
                action(one, other)
        finally:
            connection.close()

    pairs = [(make_user(f"a{n}"), make_user(f"b{n}")) for n in range(10)]
    with ThreadPoolExecutor(2) as pool:
        for one, other in pairs:
            list(pool.map(act, [actions.send_request, answer], [one, other], [other, one]))
    assert Friendship.objects.count() == Friendship.objects.accepted().count() == 10 * friendships
    assert not Notification.objects.filter(kind="friend_request").exists()


def test_the_database_refuses_self_links_and_duplicates(ann, bob):
    befriend(ann, bob)
    for low, high in [(ann, ann), (ann, bob), (bob, ann)]:
        with pytest.raises(IntegrityError), transaction.atomic():
            Friendship.objects.create(low=low, high=high)
    Block.objects.create(user=ann, blocked=bob)
    for blocked in (ann, bob):
        with pytest.raises(IntegrityError), transaction.atomic():
            Block.objects.create(user=ann, blocked=blocked)


def test_a_block_ends_the_friendship_and_only_its_maker_lifts_it(ann, bob):
    befriend(ann, bob)
    press(bob, "block", ann)
    assert on_page(bob, "/friends/blocked/") == in_api(bob, "blocks/") == ["ann"]
    assert in_api(ann, "") == in_api(ann, "blocks/") == []
    assert press(bob, "request", ann) == ["You can't send this person a request."]
    assert signed_in(ann).post(f"/friends/{bob.pk}/request/").status_code == 404
    refused, unknown = (Api(ann).delete(f"friends/blocks/{name}/") for name in ("bob", "nobody"))
    assert (refused.status_code, refused.json()) == (404, unknown.json())
    press(bob, "unblock", ann)
    assert press(ann, "request", bob) == ["Your request to bob is sent."]


def test_refusals(ann, bob, monkeypatch):
    assert press(ann, "request", ann) == ["You can't be your own friend."]
    assert Api(ann).put("friends/blocks/ann/").status_code == 400
    make_user("gone", is_active=False)
    assert Api(ann).put("friends/requests/sent/gone/").status_code == 404
    assert signed_in(ann).get(f"/friends/{bob.pk}/block/").status_code == 405
    assert signed_in(ann).post(f"/friends/{10**30}/block/").status_code == 404
    assert Client().post(f"/friends/{bob.pk}/request/").url == "/sign-in/"
    assert Api().get("friends/").status_code == 401

    monkeypatch.setattr(actions, "MAX_OPEN_REQUESTS", 1)
    cy = make_user("cy")
    press(ann, "request", bob)
    assert press(ann, "request", cy) == ["You have 1 unanswered requests. Cancel some first."]
    press(cy, "request", ann)
    assert press(ann, "request", cy) == ["You and cy are friends."]


def test_request_by_username(ann, bob):
    client = signed_in(ann)
    page = client.post("/friends/requests/new/", {"username": "<b>"}, follow=True)
    assert "Nobody has the username “&lt;b&gt;”." in page.text
    client.post("/friends/requests/new/", {"username": " @bob "})
    assert in_api(bob, "requests/received/") == ["ann"]


def test_common_friends_on_a_profile(six):
    cat, hadoop = six["Cat"], six["Hadoop"]
    assert "3 friends in common" in signed_in(cat).get("/@Hadoop/").text
    assert "in common" not in Client().get("/@Hadoop/").text
    six["Hello"].is_active = False
    six["Hello"].save()
    assert "2 friends in common" in signed_in(cat).get("/@Hadoop/").text
    assert on_page(cat, f"/friends/{hadoop.pk}/common/") == ["Spring", "Tom"]
    assert in_api(cat, "common/Hadoop/") == ["Spring", "Tom"]


def test_feed_has_what_friends_published(ann, bob):
    cy = make_user("cy")
    befriend(ann, bob)
    actions.send_request(ann, cy)
    for status in ("published", "friends", "draft", "private"):
        for author in (ann, bob, cy):
            make_post(f"{author} {status}", author=author, status=status)
    expected = ["bob friends", "bob published"]
    assert titles(signed_in(ann).get("/friends/feed/")) == expected
    assert Api(ann).listed("friends/feed/") == expected


def test_admin_takes_pairs_in_either_order_and_a_block_ends_them(ann, bob):
    boss = signed_in(make_user("boss", is_staff=True, is_superuser=True))

    def add(one, other):
        return boss.post("/admin/friends/friendship/add/", {"low": one.pk, "high": other.pk})

    assert add(bob, ann).status_code == 302
    assert in_api(ann, "") == ["bob"]
    assert "already exists" in add(ann, bob).text
    assert "two different people" in add(ann, ann).text
    boss.post("/admin/friends/block/add/", {"user": ann.pk, "blocked": bob.pk})
    assert "is blocked" in add(ann, bob).text
    assert not Friendship.objects.exists()


def test_accept_from_the_bell_then_block_in_a_browser(live_server, ann, bob):
    actions.send_request(bob, ann)
    session = signed_in(ann).cookies["sessionid"].value
    with open_page(live_server, java_script_enabled=False) as page:
        page.context.add_cookies([{"name": "sessionid", "value": session, "url": live_server.url}])
        page.goto("/")
        page.get_by_label("1 unread notification").click()
        page.get_by_role("button", name="Accept").click()
        page.goto("/@bob/")
        assert page.get_by_text("You are friends").is_visible()
        page.get_by_role("link", name="Block").click()
        page.get_by_role("button", name="Block").click()
        page.get_by_role("button", name="Unblock").wait_for()
    assert in_api(bob, "") == []
