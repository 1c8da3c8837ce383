import json
from datetime import timedelta
from importlib import import_module

import pytest
import time_machine
from django.apps import apps
from django.utils import timezone

from blogrec.blog.actions import update_post
from blogrec.comments.actions import add_comment
from blogrec.core.schedule import every_five_seconds
from blogrec.follows.actions import set_following
from blogrec.friends.actions import block
from tests.api import Api
from tests.factories import command, make_post, make_user


def news(user):
    every_five_seconds.send(None)
    rows = Api(user).get("notifications/").json()["results"]
    return sorted(row["text"] for row in rows if row["kind"] in ("post", "mention"))


def test_followers_hear_once_of_what_they_may_read_when_it_is_out(ann, bob):
    set_following(ann, bob, True)
    now = timezone.now()
    first = make_post("Now", author=bob)
    make_post("Later", author=bob, published_at=now + timedelta(days=20))
    make_post("Backdated", author=bob, published_at=now - timedelta(days=20))
    make_post("Page", author=bob, is_page=True)
    for status in ("draft", "friends", "private"):
        make_post(status, author=bob, status=status)
    assert news(ann) == ["bob published “Now”"]
    set_following(late := make_user("late"), bob, True)
    update_post(first, body="Edited")
    assert (news(ann), news(late)) == (["bob published “Now”"], [])
    with time_machine.travel(now + timedelta(days=20, seconds=1)):
        update_post(first, status="private")
        assert news(ann) == news(late) == ["bob published “Later”"]


def test_neither_an_upgrade_nor_an_import_floods(ann, bob, tmp_path):
    set_following(ann, bob, True)
    make_post("Before the upgrade", author=bob, body="@ann")
    import_module("blogrec.news.migrations.0002_existing_posts").note_released_posts(apps, None)
    assert news(ann) == []
    dates = [timezone.now() - timedelta(days=days, minutes=1) for days in [0] * 8 + [3, 400]]
    rows = [
        {"id": f"p{n}", "title": f"T{n}", "text": "@ann", "author": "bob", "date": str(date)}
        for n, date in enumerate(dates)
    ]
    (tmp_path / "posts.jsonl").write_text("\n".join(map(json.dumps, rows)))
    command("import_posts", tmp_path / "posts.jsonl", "--map=bob=bob")
    # Bob's third post of the day is the last.
    told = news(ann)
    assert len(told) == 2
    assert set(told) < {f"bob published “T{n}”" for n in range(8)}


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("Thanks, @ANN. And **@a.b**, @nobody!", {"ann", "a.b"}),
        ("请@ann看看，@小明 也是", {"ann", "小明"}),
        ("`@ann`\n\n```\n@a.b\n```\n\n    @小明\n\nend", set()),
        ("me@ann @annie @ann/package https://a.example/@ann [@ann](https://a.example/)", set()),
    ],
)
def test_mentions_in_posts_and_comments(ann, bob, post, text, named):
    people = [ann, make_user("a.b"), make_user("小明")]
    bob.is_trusted = True
    make_post("Mine", author=bob, body=text)
    add_comment(bob, post, text)
    both = ["bob mentioned you in “Hello”", "bob mentioned you in “Mine”"]
    for person in people:
        assert news(person) == (both if person.username in named else [])


def test_mentions_follow_edits_visibility_and_blocks(ann, bob):
    post = make_post("Open", author=bob)
    add_comment(bob, make_post("Closed", author=bob, body="@ann", status="friends"), "@ann")
    assert news(ann) == []
    update_post(post, body="Hello @ann")
    assert news(ann) == ["bob mentioned you in “Open”"]
    block(ann, bob)
    make_post("Again", author=bob, body="@ann")
    assert news(ann) == []
