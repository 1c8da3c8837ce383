"""Readers see what is inferred for them, remove it, or stop personalization."""

import re
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from blogrec.behavior.models import Event
from blogrec.behavior.readers import Reader
from blogrec.blog.actions import update_post
from blogrec.blog.models import Tag
from blogrec.blog.relabeling import merge_into
from blogrec.follows.actions import set_following
from recommend import shown
from recommend.models import ShownPosts
from recommend.shortlist import best_among
from tests.factories import PASSWORD, like, make_post, make_user, read
from tests.pages import hidden_fields
from tests.recommend.lists import run, signed_in, subjects, suggested, titles

pytestmark = pytest.mark.django_db

IMPERSONAL = {"trending", "hot", "popular", "barely-read", "unread", "new"}


def test_interests_are_shown_with_their_posts_and_nothing_hidden(api, client):
    ann, bob = signed_in(client), make_user("bob")
    month_ago = timezone.now() - timedelta(days=30)
    loaf = make_post("Loaf", author=bob, tags=["Bread"], category="Food", published_at=month_ago)
    tea, gone = make_post("Tea", category="Food"), make_post("Gone", tags=["Merger"])
    like(ann, loaf, gone)
    member = api(ann)
    member.post(f"posts/{tea.pk}/finished/")
    update_post(gone, status="draft")
    Event.objects.update(time=None)

    found = member.get("me/interests/").json()
    assert [(one["name"], round(one["share"], 3), one["posts"]) for one in found["topics"]] == [
        ("Food", 1, [loaf.pk, tea.pk]),
        ("Bread", round(1 / 1.75, 3), [loaf.pk]),
    ]
    assert [one["name"] for one in found["authors"]] == ["bob", "writer"]
    assert {one["title"]: one["act"] for one in found["posts"]} == {
        "Loaf": "liked",
        "Tea": "finished",
    }
    for kind, target, status in [
        ("tag", gone.tags.get(), 404),
        ("post", gone, 404),
        ("x", tea, 400),
    ]:
        answer = member.post("me/interests/removed/", {"kind": kind, "target": target.pk})
        assert answer.status_code == status

    page = client.get("/me/personalization/")
    assert "Merger" not in page.text
    page = client.post(
        "/me/personalization/remove/", hidden_fields(page, "Remove Bread"), follow=True
    )
    assert "Remove Loaf" not in page.text
    assert "Remove Tea" in page.text
    make_post(tags=["Baking"])
    merge_into(Tag.objects.get(name="Bread"), "Baking")
    assert member.listed("me/interests/removed/", "name") == ["Baking"]
    listed = client.get("/me/personalization/removed/").text
    undo = re.search(r'action="(/me/personalization/removed/\d+/)"', listed)[1]
    assert "Remove Loaf" in client.post(undo, follow=True).text


@pytest.mark.parametrize("algorithm", ["default", "item-cf"])
def test_removing_and_switching_off_change_the_list(clubs, api, client, algorithm):
    ann, bob = signed_in(client), make_user("bob")
    member, (loaf, later) = api(ann), clubs.bread[:2]
    for post in (loaf, later):
        update_post(post, tags=["Bread"], category=None)
    like(ann, loaf, clubs.tea[0])
    like(bob, clubs.tea[0])
    run("--algorithm", algorithm)
    before = titles(client)
    assert subjects(before[:8]) >= {"bread", "tea"}

    targets = {"post": loaf, "author": loaf.author, "tag": loaf.tags.get()}
    as_if_never_liked = [one for one in api(bob).listed("recommendations/") if one != loaf.title]
    for kind, target in targets.items():
        removed = member.post("me/interests/removed/", {"kind": kind, "target": target.pk}).json()
        rows = suggested(client)
        assert (
            subjects(row["title"] for row in rows[:4]) == subjects(as_if_never_liked[:4]) == {"tea"}
        )
        assert not any("bread 0" in row["reason"] + row["title"] for row in rows)
        if kind == "tag":
            like(ann, later)
            assert subjects(titles(client)[:4]) == {"tea"}
        else:
            member.delete(f"me/interests/removed/{removed['id']}/")
            assert titles(client) == before

    set_following(ann, clubs.rust[7].author, True)
    shown.gathered.store()
    assert member.listed("friends/suggestions/", "reason")
    assert member.put("me/personalization/", {"enabled": False}).json() == {"enabled": False}
    ann.refresh_from_db()
    rows = suggested(client, page=2) + suggested(client)
    under_post = suggested(client, f"posts/{loaf.pk}/related/")[-5:]
    assert {row["reason_code"] for row in rows + under_post} <= IMPERSONAL
    digest = best_among(Reader(ann), [post.pk for post in clubs.tea + clubs.rust], 10)
    assert {one.reason_code for one in digest} <= IMPERSONAL
    stranger = api(make_user("stranger"))
    for post in (loaf, later, clubs.tea[0]):
        stranger.post("me/hidden/", {"post": post.pk})
    assert titles(client) == stranger.listed("recommendations/")
    assert not member.listed("friends/suggestions/", "reason")
    assert member.get("me/interests/").json() == {"topics": [], "authors": [], "posts": []}
    page = client.get(loaf.get_absolute_url()).text
    assert "More to read" in page
    assert "/read-next/" not in page
    shown.gathered.store()
    assert not ShownPosts.objects.filter(user=ann).exists()

    client.post("/for-you/switch/", hidden_fields(client.get("/for-you/"), "Turn on"))
    assert titles(client)[0].startswith("rust 7" if algorithm == "default" else "tea")


@pytest.mark.parametrize("way_in", ["/sign-in/", "/api/v1/auth/token/"])
def test_a_guests_switch_holds_and_passes_to_their_account(api, way_in):
    post, guest, ann = make_post(), Client(enforce_csrf_checks=True), make_user("ann")
    read(make_user("bob"), make_post("Other"))
    guest.get(post.get_absolute_url())
    form = hidden_fields(guest.get("/for-you/"), "Turn personalization off")
    assert "Personalization is off" in guest.post("/for-you/switch/", form, follow=True).text
    assert "Personalization is off" not in Client().get("/for-you/").text
    guest.post(f"/posts/{post.slug}/finished/", form)
    shown.gathered.store()
    assert not ShownPosts.objects.exists()

    guest.post(way_in, form | {"username": "ann", "password": PASSWORD})
    assert api(ann).get("me/personalization/").json() == {"enabled": False}
    assert not ann.event_set.get().finished


def test_signing_in_leaves_no_record_of_the_guest(api, client):
    post, ann = make_post(), make_user("ann")
    make_post("Other")
    api(ann).put("me/personalization/", {"enabled": False})
    client.put(f"/api/v1/posts/{post.pk}/like/")
    client.post(f"/api/v1/posts/{post.pk}/finished/")
    client.get("/for-you/")
    shown.gathered.store()
    assert ShownPosts.objects.count() == 1
    client.post("/sign-in/", {"username": "ann", "password": PASSWORD})
    assert not ShownPosts.objects.exists()
    assert list(ann.event_set.values_list("finished", flat=True)) == [False, False]
