from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from blogrec.accounts.models import User
from blogrec.blog.actions import delete_post, update_post
from blogrec.blog.models import Post
from blogrec.friends import actions as friends
from search import visible
from tests.factories import make_post, make_user
from tests.search.asking import ask, found, tick

pytestmark = pytest.mark.django_db

HIDINGS = {
    "draft": lambda post: update_post(post, status="draft"),
    "private": lambda post: update_post(post, status="private"),
    "friends": lambda post: update_post(post, status="friends"),
    "held": lambda post: Post.objects.filter(pk=post.pk).update(status="held"),
    "scheduled": lambda post: Post.objects.filter(pk=post.pk).update(
        published_at=timezone.now() + timedelta(days=1)
    ),
    "suspended": lambda post: User.objects.filter(pk=post.author_id).update(is_active=False),
    "deleted": delete_post,
}


def all_that_search_says():
    queries = ["merger", "zanzibra", "zanz", "runni", "runnign", "数据库", '"a merger"']
    typed = [ask(query, route="suggestions/") for query in ["za", "ru"]]
    return [*map(ask, queries), ask("merger", sort="date"), *typed]


def write_secret(**fields):
    body = "A merger, running on 数据库"
    return make_post("Zanzibar", body=body, tags=["deal"], category="Deals", **fields)


@pytest.mark.parametrize("hide", HIDINGS.values(), ids=HIDINGS)
def test_a_hidden_post_leaves_no_trace_even_with_no_worker(hide):
    make_post("Public", body="Merger rumors run on 数据")
    tick()
    without = all_that_search_says()
    secret = write_secret(author=make_user("insider"))
    tick()
    assert found("zanz") == ["Zanzibar"]
    assert ask("zanzibra")["did_you_mean"] == "zanzibar"
    hide(secret)
    assert all_that_search_says() == without


def test_each_viewer_finds_what_they_may_see(index):
    author, friend, blocked = map(make_user, ["author", "friend", "blocked"])
    friends.send_request(author, friend)
    friends.accept_request(friend, author)
    friends.block(author, blocked)
    make_post("Open letter", author=author)
    make_post("Close letter", author=author, status="friends")
    index()
    assert set(found("letter", friend)) == {"Open letter", "Close letter"}
    assert found("letter") == ["Open letter"]
    assert found("letter", blocked) == []
    assert "close-letter" not in Client().get("/search/", {"q": "letter"}).text


def test_hidden_posts_that_rank_higher_take_no_ones_place():
    make_post("Public", body="A long text that says needle once, among many other words.")
    for _ in range(9):
        make_post("Needle", status="draft")
    tick()
    assert [post["title"] for post in ask("needle", route="suggestions/")["posts"]] == ["Public"]


def test_a_scheduled_post_is_found_when_its_time_comes(time_machine):
    make_post("Tomorrow", published_at=timezone.now() + timedelta(days=1))
    tick()
    assert found("tomorrow") == []
    time_machine.move_to(timezone.now() + timedelta(days=2))
    assert found("tomorrow") == ["Tomorrow"]


def test_a_long_list_of_matches_is_checked_as_a_short_one_is(monkeypatch):
    monkeypatch.setattr(visible, "_AT_ONCE", 1)
    make_post("Open letter")
    make_post("Unsent letter", status="draft")
    tick()
    assert found("letter") == ["Open letter"]
