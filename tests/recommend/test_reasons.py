"""Every reason is true of that post and that reader."""

import random
from datetime import timedelta

import pytest
import time_machine
from django.test import Client
from django.utils import timezone

from blogrec.comments.models import Comment
from tests.factories import favorite, like, make_post, make_user, read
from tests.recommend.lists import run, signed_in, suggested

pytestmark = pytest.mark.django_db
LONG_AGO = timezone.now() - timedelta(days=300)


def wordless_posts(count):
    return [
        make_post(f"p{n}", body="", author=make_user(f"a{n}"), published_at=LONG_AGO)
        for n in range(count)
    ]


def whole_list(client):
    return suggested(client) + suggested(client, page=2)


def test_an_act_is_named_only_for_posts_that_it_lifted(client):
    posts, chance = wordless_posts(30), random.Random(0)
    for n in range(45):
        club = posts[n % 3 :: 3]
        like(make_user(f"fan{n}"), *chance.sample(club, 5), *chance.sample(posts, 2))
    run()
    ann = signed_in(client)
    before = [row["id"] for row in whole_list(client)]
    favorite(ann, *posts[:9:3])
    before = [post for post in before if post not in [one.pk for one in posts[:9:3]]]
    rows = whole_list(client)
    named = {row["id"]: at for at, row in enumerate(rows) if row["reason_code"] == "favorited"}
    assert len(named.keys() & {post.pk for post in posts[9::3]}) >= 4
    assert all(at < before.index(post) for post, at in named.items())

    talker = signed_in(client, "talker")
    Comment(post=posts[1], author=talker, body="Nice").save()
    assert "Because you commented on “p1”" in [row["reason"] for row in suggested(client)[:5]]


def test_a_post_is_in_demand_only_while_several_read_it(client):
    crowded, pair, single, unread = wordless_posts(4)
    for post, count in ((crowded, 4), (pair, 2), (single, 1)):
        for n in range(count):
            read(make_user(f"{post.title}-{n}"), post)
    run()
    expected = {
        crowded.pk: "Trending now",
        pair.pk: "Read by others here",
        single.pk: "Few have read it yet",
        unread.pk: "Waiting for its first readers",
    }
    assert {row["id"]: row["reason"] for row in suggested(client)} == expected
    with time_machine.travel(timezone.now() + timedelta(days=10)):
        assert suggested(Client())[0]["reason"] == "Read by others here"
