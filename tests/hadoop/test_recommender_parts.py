"""The jobs of the default recommender, against dense calculations."""

import math

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from hadoop.blocks import take_rows
from hadoop.content_neighbors import ContentNeighbors
from hadoop.kernels import meanings
from hadoop.kernels.als import AlsSettings, Factors
from hadoop.kernels.content import text_block
from hadoop.kernels.trending import Trends, heat_of
from hadoop.kernels.visits import DAY, HOUR, NO_TIME, visits_of
from hadoop.post_neighbors import PostNeighbors
from hadoop.post_trends import PostTrends
from hadoop.ranking.trial import Setup
from hadoop.ranking.tuning import tune
from tests.hadoop.jobs import event_block, run_on_blocks

USERS, POSTS = 8, 10
VIEW, LIKE = 1, 2
events = st.dictionaries(
    st.tuples(st.integers(0, USERS - 1), st.integers(0, POSTS - 1), st.integers(1, 3)),
    st.integers(0, 5 * DAY) | st.just(NO_TIME),
    min_size=1,
    max_size=60,
).map(lambda times: [(*event, time) for event, time in times.items()])


def two_blocks(events):
    halves = [[row for row in events if row[0] % 2 == half] for half in (0, 1)]
    return [event_block(half) for half in halves if half]


def weights_of(events, users):
    """Readers of a single post have none."""
    weights = np.zeros((users, POSTS))
    for user, post, kind, _ in events:
        weights[user, post] = max(weights[user, post], 0.5 if kind == VIEW else 1)
    return weights * (np.count_nonzero(weights, axis=1) > 1)[:, None]


@settings(max_examples=12)
@given(events, st.integers(1, 3))
def test_rp3_equals_a_dense_random_walk(events, partitions):
    weights = weights_of(events, USERS)
    of_post, of_user = weights.sum(0) + 1e-12, weights.sum(1) + 1e-12
    expected = (weights / of_post**0.7).T @ (weights / of_user[:, None] ** 0.7) / of_post**0.3
    np.fill_diagonal(expected, 0)

    found = np.zeros_like(expected)
    options = {"method": "rp3", "size": POSTS, "partitions": partitions}
    for post, row in run_on_blocks(PostNeighbors, two_blocks(events), **options).items():
        found[post, row["posts"]] = row["scores"]
    assert np.allclose(found, expected, rtol=1e-4)


@settings(max_examples=12)
@given(events)
def test_trending_counts_each_readers_first_event_halved_every_12_hours(events):
    first = {}
    for user, post, _, time in events:
        first[user, post] = min(time, first.get((user, post), time))
    found = run_on_blocks(PostTrends, two_blocks(events), latest=5 * DAY, partitions=2)
    assert found.keys() == {post for _, post in first}
    for post, row in found.items():
        times = [time for (_, other), time in first.items() if other == post]
        expected = sum(0.5 ** ((5 * DAY - time) / (12 * HOUR)) for time in times if time != NO_TIME)
        assert row["readers"] == len(times)
        assert row["passers"] == np.count_nonzero(weights_of(events, USERS)[:, post] == 0.5)
        if dated := [time for time in times if time != NO_TIME]:
            assert row["since"] == min(dated)
        assert math.isclose(math.exp(row["heat"][1]), expected, rel_tol=1e-4)


def test_a_crawler_that_reads_every_post_barely_changes_the_neighbors():
    size, chance = 4000, np.random.default_rng(0)
    people = {
        (user, int(post), LIKE, 0)
        for user in range(400)
        for post in user % 20 * 200 + chance.geometric(0.15, 12)
    }
    crawler = {(999, post, VIEW, post) for post in range(size)}
    options = {"method": "rp3", "size": size, "top": 5, "cap": 500}
    before, after = (
        run_on_blocks(PostNeighbors, [event_block(rows)], **options)
        for rows in (people, people | crawler)
    )
    kept = [len({*row["posts"]} & {*after[post]["posts"]}) / 5 for post, row in before.items()]
    assert np.mean(kept) > 0.98
    assert len(after) <= len(before) + 500


def test_content_neighbors_share_words_that_not_every_post_has():
    texts = [
        "blog: running compilers",
        "blog: the compiler runs",
        "blog 数据库索引的原理",
        "blog 怎样给数据库加索引",
        "blog about https://compilers.example/running nothing",
    ]
    blocks = [text_block([1, 2], texts[:2]), text_block([3, 4, 5], texts[2:])]
    found = run_on_blocks(ContentNeighbors, blocks, posts=5, partitions=2)
    assert {post: found[post]["posts"] for post in range(1, 6)} == {
        1: [2],
        2: [1],
        3: [4],
        4: [3],
        5: [],
    }
    # Both have "run" and "compil". "The" is a function word, and "blog" is in every post.
    assert math.isclose(found[1]["scores"][0], 1, rel_tol=1e-5)
    assert found[3]["scores"][0] < 0.7


@settings(max_examples=12)
@given(events, st.integers(1, 3))
def test_co_readers_are_the_surplus_over_chance(events, partitions):
    # Three copies of each reader, so that some pairs rise above chance.
    events = [(3 * user + copy, *rest) for user, *rest in events for copy in range(3)]
    weights = weights_of(events, 3 * USERS)
    shared, totals = np.sqrt(weights).T @ np.sqrt(weights), weights.sum(0)
    np.fill_diagonal(shared, 0)
    chance = shared.sum() * np.outer(totals, totals) / (totals.sum() ** 2 + 1e-12)
    expected = (shared - chance - 2 * np.sqrt(chance) - 1).clip(min=0)
    expected /= np.sqrt(np.outer(totals + 10, totals + 10))

    found = np.zeros_like(expected)
    options = {"method": "co-readers", "size": POSTS, "partitions": partitions}
    for post, row in run_on_blocks(PostNeighbors, two_blocks(events), **options).items():
        found[post, row["posts"]] = row["scores"]
    assert np.allclose(found, expected, atol=1e-5)


@settings(max_examples=12)
@given(st.integers(0, 1000), st.sampled_from([0, 3]))
def test_meaning_is_mixed_into_words_where_both_posts_have_a_vector(seed, top):
    chance, size = np.random.default_rng(seed), 12
    words = chance.random((size, size), "f4") * (chance.random((size, size)) < 0.3)
    np.fill_diagonal(words, 0)
    known = chance.permutation(size)[:8]
    subjects = meanings.centered(known, chance.normal(size=(8, 6)), np.zeros(6))
    vectors, has = np.zeros((size, 6)), np.isin(np.arange(size), known)
    vectors[known] = subjects["vector"] / 127
    expected = np.where(np.outer(has, has), (words + 0.4 * vectors @ vectors.T) / 2.4, words)
    np.fill_diagonal(expected, 0)
    if top:
        expected[expected < np.sort(expected)[:, -top, None]] = 0

    by_words = [(np.arange(size), sparse.csr_matrix(words))]
    [(_, found)] = meanings.mixed_in(by_words, subjects, top)
    assert np.allclose(found.toarray(), expected.clip(min=0), atol=1e-5)


def test_a_readers_als_vector_is_the_weighted_least_squares_solution():
    vectors = np.random.default_rng(0).normal(size=(30, 4)).astype(np.float32)
    factors = Factors({"post": np.arange(30), "vector": vectors} | AlsSettings(4).as_arrays())
    trust, chosen = np.ones(30), np.zeros(30)
    trust[[3, 7]], chosen[[3, 7]] = [6, 11], 1
    reader = np.linalg.solve(
        vectors.T * trust @ vectors + 10 * np.eye(4), vectors.T * trust @ chosen
    )
    scores = factors.for_reader(np.array([3, 7]), np.array([0.5, 1]))
    assert np.allclose(scores[:30], vectors @ reader, atol=1e-4)


def tuned_on(rows, size):
    no_text = sparse.csr_matrix((size, size), dtype=np.float32)
    return tune(event_block(rows), Setup(size, lambda *_: no_text, 100, 100, 500))


def test_tuning_tells_a_news_site_from_an_archive():
    chance = np.random.default_rng(0)
    times = chance.integers(0, 6 * DAY, 1500).tolist()
    users = chance.integers(0, 120, 1500).tolist()
    # News readers take the posts of the last day or so; the others keep to their own shelf.
    fresh = [max(time // (2 * HOUR) - int(chance.geometric(0.12)), 0) for time in times]
    shelved = [user % 6 * 30 + int(chance.integers(30)) for user in users]
    news, archive = (
        tuned_on(
            {
                (user, post, LIKE, time)
                for user, post, time in zip(users, posts, times, strict=True)
            },
            180,
        )
        for posts in (fresh, shelved)
    )

    def trend(tuning, *more):
        return sum(tuning["blend"]["weights"][name] for name in ("trend", "slow_trend", *more))

    assert news["holdout"] == archive["holdout"] == "days"
    # The archive's posts are all about as old, so `newness` tells them apart by no weight.
    assert trend(news, "newness") > 1 > 0.3 > trend(archive)
    assert news["scores"]["default"]["recall"] > 1.5 * news["scores"]["item-cf"]["recall"]
    assert archive["scores"]["default"]["recall"] > 3 * archive["scores"]["trending"]["recall"]


@given(events, st.integers(0, 5 * DAY))
def test_trends_with_later_visits_added_rank_as_a_whole_count_does(events, cut):
    visits = visits_of(event_block(events))
    is_later, every = visits["time"] > cut, np.arange(POSTS)
    earlier = heat_of(take_rows(visits, ~is_later), cut) | {"latest": np.array(cut)}
    live, whole = Trends(earlier).plus(take_rows(visits, is_later)), Trends(heat_of(visits, cut))
    posts = live.best(12, every[:1], POSTS)
    assert sorted(posts) == sorted(set(visits["post"]) - {0})
    assert live.readers(every).tolist() == whole.readers(every).tolist()
    assert live.places(12, posts, every[:1]).tolist() == list(range(len(posts)))
    counts = whole.visits(posts, 12)
    assert np.allclose(live.visits(posts, 12), counts, rtol=1e-4)
    assert np.all(counts[1:] <= counts[:-1] * 1.0001)
