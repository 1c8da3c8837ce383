"""Item-based collaborative filtering by plain co-occurrence."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from hadoop.blocks import Block
from hadoop.kernels.sparse import TopProduct, matrix, neighbors

# By the kinds of hadoop.kernels.visits. A post that scores nothing is still never suggested.
SCORE_OF_KIND = np.array([0, 0, 0.4, 0.6, 0], np.float32)


def user_rows(events: Block, values: np.ndarray, size: int) -> tuple[np.ndarray, sparse.csr_matrix]:
    """The block's user ids, and a row for each that sums their values by post."""
    users, rows = np.unique(events["user"], return_inverse=True)
    summed = matrix(rows, events["post"], values, (len(users), size))
    summed.eliminate_zeros()
    return users, summed


def scored_pairs(events: Block, size: int, cap: int) -> Block:
    """Who scored what, with at most `cap` posts a user (0: all)."""
    users, scores = user_rows(events, SCORE_OF_KIND[events["kind"]], size)
    lengths = np.diff(scores.indptr)
    pairs = {"user": np.repeat(users, lengths), "post": scores.indices}
    keep = np.ones(scores.nnz, bool)
    for row in np.flatnonzero(lengths > cap) if cap else []:
        # Seeded by the user, so that every runner and every run draws the same sample.
        shuffled = np.random.default_rng(users[row]).permutation(lengths[row])
        keep[scores.indptr[row] + shuffled[cap:]] = False
    return {name: column[keep] for name, column in pairs.items()}


def co_occurrences(
    pairs: Block, size: int, posts: np.ndarray, top: int, threads: int
) -> Iterator[tuple[np.ndarray, sparse.csr_matrix]]:
    """The rows `posts` of C, from the pairs of all who scored them."""
    _, by_user = user_rows(pairs, np.ones(1), size)
    return neighbors(by_user.T.tocsr(), by_user, posts, top, threads)


def best_posts(
    events: Block, by_neighbors: TopProduct, size: int, top: int
) -> tuple[np.ndarray, sparse.csr_matrix]:
    """Each user's `top` untouched posts by the sum of C[i][j] x score(i)."""
    users, scores = user_rows(events, SCORE_OF_KIND[events["kind"]], size)
    _, touched = user_rows(events, np.ones(1), size)
    return users, by_neighbors(scores, touched, top)
