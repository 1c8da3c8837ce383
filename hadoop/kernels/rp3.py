"""RP3beta (Paudel et al. 2017): co-occurrence, discounted for busy readers and popular posts."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from hadoop.blocks import Block
from hadoop.kernels.sparse import neighbors
from hadoop.kernels.visits import by_user, capped, linking, weights_with_finishing

# The exponents of a step's probability, and of the target's popularity.
ALPHA, BETA = 0.7, 0.3


def neighbors_kept(posts: int) -> int:
    """More are more accurate, but every run has to load them all."""
    return min(max(5_000_000 // max(posts, 1), 50), 300)


def steps(visits: Block, cap: int) -> Block:
    """Each visit's weight, and that weight shared out over its reader's posts."""
    visits = capped(linking(visits | {"weight": weights_with_finishing(visits)}), cap)
    rows = np.unique(visits["user"], return_inverse=True)[1]
    share = visits["weight"] / np.bincount(rows, visits["weight"])[rows] ** ALPHA
    kept = {name: visits[name] for name in ("user", "post", "weight")}
    return kept | {"share": share.astype(np.float32)}


def post_totals(walk: Block, size: int) -> np.ndarray:
    return np.bincount(walk["post"], walk["weight"], size)


def walk_neighbors(
    walk: Block, totals: np.ndarray, posts: np.ndarray, top: int, threads: int
) -> Iterator[tuple[np.ndarray, sparse.csr_matrix]]:
    """Neighbors of `posts`, given the steps of all their readers and every post's total."""
    # The floor keeps a post that only a weakened crawler has read from being scaled up.
    total = np.maximum(totals, 0.5)[walk["post"]]
    to_readers = by_user(walk, len(totals), walk["weight"] / total**ALPHA).T.tocsr()
    to_posts = by_user(walk, len(totals), walk["share"] / total**BETA)
    return neighbors(to_readers, to_posts, posts, top, threads)
