"""Live signals, the learned scorer, and `evaluate --live`."""

import random
from datetime import UTC, datetime

import numpy as np
import pytest
import time_machine
from scipy import sparse

from blogrec.accounts.models import User
from blogrec.blog.models import Post
from blogrec.core.registry import JOBS
from hadoop.kernels.als import AlsSettings
from hadoop.kernels.visits import DAY, HOUR, LIKE
from hadoop.ranking.learned import Learned
from hadoop.ranking.learning import Learner
from hadoop.ranking.scoring import Blend
from hadoop.ranking.trial import Setup
from recommend import model_files
from tests.factories import command, like, make_post, make_user, read
from tests.hadoop.jobs import event_block
from tests.pages import signed_in
from tests.recommend.lists import run, suggested, table
from tests.recommend.test_evaluate import MARCH_1, news_log, write
from tests.recommend.test_more_likes import flood

pytestmark = pytest.mark.django_db


def at(time):
    return time_machine.travel(datetime.fromtimestamp(time, UTC), tick=False)


def tick():
    JOBS["recommend"].refresh()


def ids(client):
    return [row["id"] for row in suggested(client, page_size=100)]


def live_rankings(tmp_path, *arguments):
    out = tmp_path / "rankings.csv"
    scores = table(command("evaluate", "--live", "--rankings", out, *arguments))
    cases = {}
    for row in table(out.read_text()):
        cases.setdefault((row["algorithm"], row["time"], row["user"]), []).append(row["post"])
    return scores, cases


def test_what_others_just_read_counts_after_a_tick_as_it_will_after_a_run(clubs):
    run("--algorithm", "trending")
    client, post = signed_in(make_user("ann")), make_post("Just out", author=make_user("new"))
    before = ids(client)
    for number in range(7):
        fan = make_user(f"early{number}")
        read(fan, post)
        like(fan, post)
    # Likes by those who had read it already are no new readers.
    like(User.objects.get(username="tea-fan-0"), clubs.tea[4])
    assert ids(client)[0] == before[0] != post.pk

    tick()
    tick()
    live = {row["id"]: row["score"] for row in suggested(client, page_size=100)}
    assert next(iter(live)) == post.pk
    run("--algorithm", "trending")
    tick()
    after = {row["id"]: row["score"] for row in suggested(client, page_size=100)}
    assert live == pytest.approx(after, abs=0.01)


def test_a_live_replay_worked_by_hand(tmp_path):
    noon = MARCH_1 + DAY + DAY // 2
    rows = [("ann", "old", "view", MARCH_1), ("u0", "other", "view", MARCH_1)]
    rows += [(f"u{n}", "a", "view", noon - 60) for n in range(2)] + [("u0", "b", "view", noon - 9)]
    # These come in the very second of Ann's view, which is too late to put b first.
    rows += [(f"late{n}", "b", "view", noon) for n in range(5)]
    rows += [("ann", "b", "view", noon), ("ann", "b", "like", noon + HOUR)]
    rows += [("ann", "other", "like", noon)]
    # No cases: a new reader, a post's first event, and a like on the day after its view.
    rows += [("new", "a", "like", noon), ("u1", "unborn", "like", noon)]
    rows += [("u1", "old", "view", noon + 1), ("u1", "old", "like", noon + DAY)]
    scores, cases = live_rankings(tmp_path, "--events", write(tmp_path / "log.csv", rows))
    assert list(scores[3].values()) == ["trending", "1.0000", "0.6934", "1"]
    assert cases["trending", "2026-03-02T12:00:00+00:00", "ann"] == ["a", "b", "other"]


def test_neither_later_events_nor_the_answer_change_a_live_ranking(tmp_path):
    cut = MARCH_1 + 6 * DAY + 15 * HOUR
    earlier = [row for row in news_log(range(7), 0) if row[3] < cut]
    earlier += [("ann", "p0-0", "like", MARCH_1 + HOUR)]
    found = []
    for seed, answer in ((1, "p6-0"), (2, "p1-2")):
        later = [row for row in news_log(range(5, 7 + seed), seed) if row[3] > cut]
        log = write(tmp_path / "log.csv", [*later, ("ann", answer, "like", cut), *earlier])
        days = ["--from", "2026-03-07", "--to", "2026-03-08"]
        cases = live_rankings(tmp_path, "--events", log, *days)[1]
        last = "2026-03-07T15:00:00+00:00"
        found.append({case: posts for case, posts in cases.items() if case[1] <= last})
    assert len(found[0]["default", last, "ann"]) == 10
    assert found[0] == found[1]


def loyal_site(tmp_path):
    """Four authors write by turns, and their fans like each post within minutes."""
    chance, rows = random.Random(0), []
    authors = [make_user(f"author{n}") for n in range(4)]
    for number in range(-3, 60):
        time = MARCH_1 + number * 2 * HOUR
        with at(time):
            post = make_post(f"word{number}", author=authors[number % 4], body=f"text{number}")
        rows += [
            (f"fan{fan}", post.key, "like" if fan % 3 else "view", time + chance.randrange(1, 900))
            for fan in range(number % 4, 88, 4)
            if chance.random() < 0.8
        ]
    command("import_events", write(tmp_path / "events.csv", rows))
    return authors


def test_a_scorer_that_wins_serves_the_lists_that_evaluate_scores(tmp_path):
    authors, midnight = loyal_site(tmp_path), MARCH_1 + 5 * DAY
    with at(midnight):
        run()
    staff = signed_in(make_user("owner", is_staff=True))
    trial = staff.get("/api/v1/recommendations/quality/").json()["learned"]
    assert trial["state"] == "serving"
    assert trial["ndcg"] > trial["ndcg_of_blend"]
    assert "It beat the blend" in staff.get("/dashboard/recommendations/").text

    fan = User.objects.get(username="fan0")
    with at(midnight + 2 * HOUR):
        wanted, other = (make_post(f"new{n}", author=authors[n], body=f"own{n}") for n in (0, 1))
    with at(midnight + 2 * HOUR + 60):
        read(User.objects.get(username="fan4"), wanted)
        read(User.objects.get(username="fan1"), other)
    with at(midnight + 2 * HOUR + 65):
        tick()
        client = signed_in(fan)
        rows, before = suggested(client)[:10], ids(client)
        assert rows[0]["id"] == wanted.pk
        # Nothing that this reader did leads to another author.
        strangers = set(Post.objects.exclude(author=authors[0]).values_list("pk", flat=True))
        reasons = {row["reason_code"] for row in rows if row["id"] in strangers}
        assert reasons
        assert reasons <= {"barely-read", "popular", "trending", "new"}
        like(fan, wanted)
    with at(midnight + 3 * HOUR):
        reader, crowded = signed_in(User.objects.get(username="fan8")), before[20]
        tick()
        places = [ids(reader).index(crowded)]
        for turn in range(2):
            flood(Post.objects.get(pk=crowded), 4, first=10 * turn)
            tick()
            places.append(ids(reader).index(crowded))
        assert places[0] > places[1] >= places[2]
        cases = live_rankings(tmp_path, "--from", "2026-03-06")[1]
        served = [f"site:{row['slug']}" for row in rows]
        assert cases["default", "2026-03-06T02:01:05+00:00", "fan0"] == served

        for path in model_files.path_of(1, "scorer").parents[2].glob("*/model/scorer.npz"):
            path.write_bytes(b"damaged")
        assert len(suggested(reader)) >= 10
        assert "scorer.npz" in staff.get("/api/v1/recommendations/quality/").json()["problem"]


def test_the_blend_stays_where_there_is_nothing_more_to_learn():
    """Readers pick posts by chance, and among so many that most were no candidates."""
    chance = np.random.default_rng(0)
    visits = {(chance.integers(150), chance.integers(450)) for _ in range(1650)}
    events = event_block([(*visit, LIKE, chance.integers(4 * DAY)) for visit in visits])
    setup = Setup(450, lambda *_: sparse.csr_matrix((450, 450)), 300, 100, 500)
    outcome = Learner(events, setup, AlsSettings()).learn(Blend())
    assert (outcome.trial["state"], outcome.scorer) == ("not-better", None)
    too_early = Learner(events, setup, AlsSettings()).learn(Blend(), end=2)
    assert too_early.trial == {"state": "too-little-data"}


def test_a_scorer_with_a_retired_feature_is_set_aside():
    assert Learned.of_arrays(Learned.as_arrays({"weights": {"retired": 1}, "trees": ""})) is None
