"""Interleaving two algorithms, and what its votes prove."""

from random import Random

import numpy as np
import pytest
from django.test import Client

from benchmarks.interleaving import World, first_winner
from blogrec.blog.actions import update_post
from blogrec.core.models import JobState
from blogrec.core.schedule import every_hour
from hadoop.ranking.interleaving import team_draft
from hadoop.ranking.picks import BOTH, FIRST, SECOND, Pick
from hadoop.ranking.verdict import verdict_of, winner_of
from recommend.experiments import votes
from recommend.models import Participant
from tests.factories import command, like, make_user, read
from tests.pages import hidden_fields, signed_in
from tests.recommend.lists import run, suggested, titles
from tests.recommend.test_feedback import later


def test_teams_take_turns_and_share_what_both_would_show():
    first, second = ([Pick(post, 0, "") for post in posts] for posts in ([1, 2, 3, 4], [1, 3, 5]))
    drafts = {
        tuple((pick.post, pick.team) for pick in team_draft(first, second, Random(seed), 9))
        for seed in range(30)
    }
    assert drafts == {
        ((1, BOTH), *[(2, FIRST), (3, SECOND)][::one], *[(4, FIRST), (5, SECOND)][::other])
        for one in (1, -1)
        for other in (1, -1)
    }


def test_a_fair_coin_ever_wins_in_under_one_run_of_twenty():
    """Exactly: the chance of each count of votes is carried forward, less those that won."""
    chances = np.ones(1)
    for total in range(1, 400):
        chances = np.convolve(chances, [0.5, 0.5])
        chances *= [not winner_of(first, total - first) for first in range(total + 1)]
    assert 0.02 < 1 - chances.sum() < 0.05


def test_the_interval_is_the_mixtures():
    # B(17, 5) / B(5, 5) = 630 / 101745, and the share s has s ** 12 = a twentieth of that.
    assert verdict_of(12, 0) == (pytest.approx((630 / 101745 / 20) ** (1 / 12)), 1, FIRST)
    assert verdict_of(0, 0) == (0, 1, None)
    low, high, winner = verdict_of(400, 600)
    assert 0.34 < low < 0.4 < high < 0.46
    assert winner == SECOND


def test_bias_and_heavy_readers_make_no_winner_but_a_better_ranker_does():
    equal = [first_winner(World(bias=1, heavy=0.05), 60, seed)[0] for seed in range(40)]
    assert equal.count(None) >= 38
    assert {first_winner(World((3, 1), 1, 0.02), 1000, seed)[0] for seed in range(5)} == {SECOND}


def test_an_experiment_from_start_to_winner(clubs, api):
    boss = make_user("boss", is_staff=True, is_superuser=True)
    staff, page = api(boss), signed_in(boss)
    fans = [make_user(f"fan-{n}") for n in range(14)]
    for fan in fans:
        like(fan, clubs.bread[2])
    guest = Client()
    for post in (clubs.bread[2], clubs.rust[5]):
        guest.put(f"/api/v1/posts/{post.pk}/like/")
    run("--algorithm", "item-cf")
    client = signed_in(fans[0])
    of_item_cf = {row["title"]: row["reason"] for row in suggested(client)}
    printed = command("recommend", "--user", "fan-0")

    for sides in (["als", "als"], ["als", "best"]):
        assert (
            staff.post(
                "experiments/", dict(zip(["first", "second"], sides, strict=True))
            ).status_code
            == 400
        )
    sides = {"first": "trending", "second": "item-cf"}
    assert api(make_user("clerk", is_staff=True)).post("experiments/", sides).status_code == 403
    assert (
        "Waiting for the recommend" in page.post("/dashboard/experiments/", sides, follow=True).text
    )
    assert staff.post("experiments/", sides).status_code == 400
    assert JobState.objects.get(name="recommend").requested
    assert titles(client) == list(of_item_cf)
    run("--algorithm", "item-cf", "--force")
    assert command("recommend", "--user", "fan-0") == printed

    def result():
        return staff.get("experiments/").json()["results"][0]

    def offered(client, team):
        rows = suggested(client)
        (note,) = votes.gathered._notes[-1:]
        return [row for row in rows if note.teams[row["id"]] == team]

    update_post(clubs.tea[1], status="draft")
    first_page = titles(client)
    assert titles(client) == first_page != list(of_item_cf)
    assert sorted(first_page + titles(client, page=2)) == sorted(
        post.title
        for post in clubs.rust + clubs.bread + clubs.tea
        if post.title not in ("tea 1", "bread 2")
    )
    assert all(row["reason"] == of_item_cf[row["title"]] for row in offered(client, SECOND)[:2])
    assert not any("bread 2" in row["reason"] for row in offered(client, FIRST))

    # One reads five of the first's, one reads too late, and the others one of the second's.
    posts = {post.pk: post for post in clubs.rust + clubs.bread + clubs.tea}
    read(fans[0], *(posts[row["id"]] for row in offered(client, FIRST)[:5]))
    late = posts[offered(signed_in(fans[1]), FIRST)[0]["id"]]
    with later(hours=2):
        read(fans[1], late)
    for fan in fans[2:]:
        read(fan, posts[offered(signed_in(fan), SECOND)[0]["id"]])
    assert [result()[name] for name in ("state", "undecided", "share")] == ["running", 13, None]
    assert "too little data to name a winner" in page.get("/dashboard/recommendations/").text
    with later(days=3, hours=1):
        every_hour.send(None)
        # A vote is final.
        read(fans[2], *(posts[row["id"]] for row in offered(signed_in(fans[2]), FIRST)))
        assert [result()[name] for name in ("first_votes", "second_votes", "winner")] == [
            1,
            12,
            None,
        ]

    api(fans[1]).put("me/personalization/", {"enabled": False})
    titles(signed_in(fans[1]))
    for newcomer in (guest, *(signed_in(make_user(f"new-{n}")) for n in range(3))):
        newcomer.put(f"/api/v1/posts/{clubs.bread[2].pk}/like/")
        newcomer.put(f"/api/v1/posts/{offered(newcomer, SECOND)[0]['id']}/like/")
    assert result()["undecided"] == 4
    assert not Participant.objects.filter(user=fans[1]).exists()
    form = hidden_fields(page.get("/dashboard/recommendations/"), "Stop experiment")
    stopped = page.post(f"/dashboard/experiments/{result()['id']}/stop/", form, follow=True)
    assert "Your readers prefer item-cf." in stopped.text
    final = staff.post(f"experiments/{result()['id']}/stop/").json()
    assert (final["state"], final["second_votes"], final["high"] < 0.5) == ("stopped", 16, True)
    titles(client)
    assert not votes.gathered.take()
    assert not Participant.objects.exists()

    assert staff.post("experiments/", {"first": "blend", "second": "default"}).status_code == 201
    run("--algorithm", "als")
    assert len(offered(client, BOTH)) == len(titles(client)) >= 10
