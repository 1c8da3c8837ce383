import tempfile
from pathlib import Path

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from hadoop.post_neighbors import PostNeighbors
from hadoop.user_lists import UserLists
from tests.hadoop.jobs import event_block, run_on_blocks

USERS, POSTS = 8, 10
VIEW, LIKE, FAVORITE = 1, 2, 3
events = st.sets(
    st.tuples(st.integers(0, USERS - 1), st.integers(0, POSTS - 1), st.integers(VIEW, FAVORITE)),
    min_size=1,
    max_size=80,
)


def dense(records, rows):
    table = np.zeros((rows, POSTS))
    for key, value in records.items():
        table[key, value["posts"]] = value["scores"]
    return table


@settings(max_examples=15)
@given(events, st.integers(1, 3))
def test_unpruned_jobs_equal_a_dense_calculation(events, partitions):
    scores, touched = np.zeros((USERS, POSTS)), np.zeros((USERS, POSTS), bool)
    for user, post, kind in events:
        scores[user, post] += {VIEW: 0, LIKE: 0.4, FAVORITE: 0.6}[kind]
        touched[user, post] = True
    together = (scores > 0).T.astype(int) @ (scores > 0)
    np.fill_diagonal(together, 0)

    halves = [[row for row in events if row[0] % 2 == half] for half in (0, 1)]
    blocks = [event_block(half) for half in halves if half]
    with tempfile.TemporaryDirectory() as folder:
        parts = Path(folder, "neighbors")
        neighbors = run_on_blocks(PostNeighbors, blocks, parts, size=POSTS, partitions=partitions)
        lists = run_on_blocks(UserLists, blocks, size=POSTS, neighbors=parts)

    assert (dense(neighbors, POSTS) == together).all()
    assert np.allclose(dense(lists, USERS), scores @ together * ~touched)


def test_a_crawler_that_likes_everything_adds_a_bounded_number_of_pairs():
    size, cap = 3000, 20
    fans = [(user, post, LIKE) for user in range(5) for post in (1, 2)]
    crawler = [(9, post, kind) for post in range(size) for kind in (VIEW, LIKE)]
    neighbors = run_on_blocks(PostNeighbors, [event_block(fans + crawler)], size=size, cap=cap)
    assert neighbors[1]["posts"][0] == 2
    assert sum(len(row["posts"]) for row in neighbors.values()) <= cap * (cap - 1) + 2
