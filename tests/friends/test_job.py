"""The MapReduce job, on the blocks that the export writes, against networkx."""

import math
from collections import defaultdict
from unittest import mock

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hadoop.common_friends import CommonFriends
from hadoop.kernels.friends import Link
from recommend.friends import export


def suggest(graph, *, top=100, cap=0, partitions=1, per_block=10**6, barred=(), hidden=()):
    size = len(graph)
    rows = {
        Link.FRIEND: list(graph.to_directed().edges),
        Link.BARRED: barred,
        Link.HIDDEN: [(user, user) for user in hidden],
    }
    pairs = {link: np.array(list(found), np.int64).reshape(-1, 2) for link, found in rows.items()}
    packed = np.sort(np.concatenate([export._packed(pairs[link], link, size) for link in Link]))
    job = CommonFriends([f"--size={size}", f"--top={top}", f"--cap={cap}"])
    job.options.partitions = partitions
    shuffled = defaultdict(list)
    with mock.patch.object(export, "LINKS_PER_BLOCK", per_block):
        for block in export._blocks(packed):
            for key, value in job.mapper(0, block):
                shuffled[key].insert(0, value)
    return {
        user: list(zip(found["people"].tolist(), found["common"].tolist(), strict=True))
        for key, blocks in shuffled.items()
        for user, found in job.reducer(key, iter(blocks))
    }


graphs = st.builds(
    nx.gnm_random_graph, st.integers(2, 25), st.integers(1, 90), seed=st.integers(0, 999)
)
people = st.integers(0, 24)


@given(graphs, st.integers(1, 3), st.sets(st.tuples(people, people)), st.sets(people, max_size=3))
def test_pairs_and_counts_equal_networkx(graph, partitions, barred, hidden):
    expected = {
        (user, other): count
        for user in graph
        for other in nx.non_neighbors(graph, user)
        if (count := len(nx.common_neighbors(graph, user, other)))
        and (user, other) not in barred
        and other not in hidden
    }
    found = suggest(graph, partitions=partitions, per_block=20, barred=barred, hidden=hidden)
    assert {(user, other): n for user in found for other, n in found[user]} == expected


@given(graphs, st.sampled_from([0, 1, 4]))
def test_short_lists_are_exact_in_order_and_the_same_however_split(graph, cap):
    def score(user, other):
        common = nx.common_neighbors(graph, user, other)
        return sum(1 / math.sqrt(graph.degree[one]) for one in common) * graph.degree[other] ** 1e-3

    found = suggest(graph, top=3, cap=cap)
    assert found == suggest(graph, top=3, cap=cap, partitions=3, per_block=10)
    for user, listed in found.items():
        assert all(n == len(nx.common_neighbors(graph, user, other)) for other, n in listed)
        rivals = [other for other, _ in listed] if cap else nx.non_neighbors(graph, user)
        best = sorted(filter(None, (score(user, other) for other in rivals)), reverse=True)[:3]
        assert [score(user, other) for other, _ in listed] == pytest.approx(best, abs=1e-5)


def test_someone_with_20000_friends_introduces_the_best_connected():
    graph = nx.star_graph(20_000)
    graph.add_edges_from([(9000, 9001), (9000, 9002), (9000, 9003), (8000, 8001), (8000, 8002)])
    found = suggest(graph, top=2, cap=4)
    assert found[5] == [(9000, 1), (8000, 1)]
    # These two are past the cap, but they meet through 9000, and 0 still counts.
    assert sorted(found[9002]) == [(9001, 2), (9003, 2)]
