"""Posts that share more readers than chance would give them.

A pair's score is that surplus over the size of their audiences, so it grows with its evidence:
two stray readers give 0, and ten fans of both about 0.4.
"""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from hadoop.blocks import Block
from hadoop.kernels.sparse import neighbors
from hadoop.kernels.visits import by_user

NEIGHBORS_KEPT = 20
# Added to every audience, so that a small one cannot give a high score.
_IMAGINED_READERS = 10


def pairs_of(visits: Block) -> float:
    """The weight of all pairs of posts that one reader visited."""
    roots = np.bincount(np.unique(visits["user"], return_inverse=True)[1], visits["weight"] ** 0.5)
    return float(roots @ roots - visits["weight"].sum())


def beyond_chance(
    visits: Block, totals: np.ndarray, pairs: float, posts: np.ndarray, top: int, threads: int
) -> Iterator[tuple[np.ndarray, sparse.csr_matrix]]:
    """Neighbors of `posts`, given the visits of all their readers, and the whole site's sums."""
    spread = np.sqrt(totals + _IMAGINED_READERS)
    roots = np.sqrt(visits["weight"])
    to_readers = by_user(visits, len(totals), roots).T.tocsr()
    to_posts = by_user(visits, len(totals), roots / spread[visits["post"]])
    shares = totals / max(totals.sum(), 1e-9)
    for ids, rows in neighbors(to_readers, to_posts, posts, top, threads):
        own, other = np.repeat(ids, np.diff(rows.indptr)), rows.indices
        shared, by_chance = rows.data * spread[other], pairs * shares[own] * shares[other]
        # Two deviations above chance, and more than any one reader can add.
        surplus = shared - by_chance - 2 * np.sqrt(by_chance) - 1
        rows.data[:] = surplus.clip(min=0) / (spread[own] * spread[other])
        rows.eliminate_zeros()
        yield ids, rows
