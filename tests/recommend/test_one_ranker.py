"""Serving, tuning and `evaluate` are the same ranker."""

import random
from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from blogrec.core.models import Run
from hadoop.kernels.als import AlsSettings
from hadoop.kernels.visits import DAY
from hadoop.ranking.scoring import Blend
from hadoop.ranking.trial import Setup
from hadoop.ranking.tuning import Tuner
from recommend.replay_log import Log
from tests.factories import command, favorite, like, make_post, make_user, read
from tests.recommend.blog import WORDS, write_blog
from tests.recommend.lists import run, signed_in, suggested, table, titles

pytestmark = pytest.mark.django_db
MIDNIGHT = timezone.now().replace(hour=0, minute=0, second=0, microsecond=0) + timedelta(days=3)


def at(hours):
    return time_machine.travel(MIDNIGHT + timedelta(hours=hours), tick=False)


def site_with_readers(subjects):
    blog, chance = write_blog(10, subjects=subjects), random.Random(0)
    every = [post for posts in blog.values() for post in posts]
    fans = [make_user(f"fan{n}") for n in range(12)]
    for n, fan in enumerate(fans):
        with at(-40 + 3 * n):
            like(fan, *chance.sample(blog[subjects[n % len(subjects)]], 3))
            read(fan, *chance.sample(every, n % 3))
    return every, fans


def like_something_new(fans, posts):
    with at(5):
        for fan in fans:
            like(fan, next(post for post in posts if not fan.event_set.filter(post=post)))


def replayed(tmp_path, algorithm="default"):
    day, out = MIDNIGHT.date(), tmp_path / "rankings.csv"
    with at(100):
        command("evaluate", "--from", day, "--to", day + timedelta(days=1), "--rankings", out)
    rows = table(out.read_text())
    return [(row["user"], row["post"]) for row in rows if row["algorithm"] == algorithm]


@pytest.mark.parametrize("algorithm", ["default", "trending"])
def test_evaluate_scores_the_list_that_was_served(algorithm, tmp_path):
    posts, fans = site_with_readers(list(WORDS))
    with at(-2):
        make_post("Just out", author=make_user("guest-writer"))
    with at(0):
        run("--algorithm", algorithm)
        printed = table(command("recommend", "--all"))
    served = [(row["user"], row["post"]) for row in printed if row["user"].startswith("fan")]
    like_something_new(fans, posts)
    assert len(served) == 120
    assert replayed(tmp_path, algorithm) == served

    # Later posts would change which words are rare.
    with at(30):
        for n in range(30):
            make_post(
                f"Later {n}", body=" ".join(WORDS["go"].split()[:4] + WORDS["tea"].split()[:4])
            )
    assert replayed(tmp_path, algorithm) == served


def test_tuning_weighs_the_list_that_was_served(client):
    posts, fans = site_with_readers(["go", "bread"])
    with at(0):
        run()
        served = {}
        for fan in fans:
            client.force_login(fan)
            served[fan.pk] = [row["id"] for row in suggested(client)[:10]]
    like_something_new(fans, posts)
    with at(100):
        log = Log.of_site()
    tuner = Tuner(log.events, Setup(log.size, log.content_among, 300, 100, 500), AlsSettings())
    examples = tuner.examples_of(int(MIDNIGHT.timestamp()) // DAY)
    assert {example.user: example.ranking(Blend())[:10] for example in examples} == served


def test_results_with_other_features_and_parts_serve_until_the_next_run(clubs, client):
    run()
    live = Run.objects.get(job="recommend")
    del live.details["parts"]["co-readers"]
    for part in live.details["parts"].values():
        del part["version"], part["meanings"]
    weights = {"content": 1.0, "neighbors": 1.2, "retired": 9.0}
    live.details["tuning"] |= {"tuned": True, "blend": {"half_life": 48, "weights": weights}}
    live.save()

    favorite(signed_in(client, is_staff=True), clubs.bread[0])
    assert titles(client)[0].startswith("bread")
    assert "retired" in client.get("/dashboard/recommendations/").text
    run()
    last = Run.objects.filter(job="recommend").first()
    assert {part["run"] for part in last.details["parts"].values()} == {last.pk}


def test_the_quality_page_gives_the_lead_of_what_is_serving(clubs, client):
    signed_in(client, is_staff=True)
    leads = set()
    for algorithm in ("default", "item-cf", "trending"):
        run("--algorithm", algorithm)
        quality = client.get("/api/v1/recommendations/quality/").json()
        recall = {row["algorithm"]: row["recall"] for row in quality["scores"]}
        lead = recall[algorithm] - recall["trending"]
        assert quality["margin_over_trending"] == pytest.approx(lead, abs=1e-4)
        assert f"{100 * lead:+.1f}" in client.get("/dashboard/recommendations/").text
        leads.add(lead)
    assert len(leads) > 1
