"""Friends of friends: whom each person doesn't know yet, and how many friends they share.

A common friend who has d friends adds 1/sqrt(d) to a pair's score. That lies between
Adamic and Adar's 1/log(d) and the 1/d of resource allocation (Zhou, Lü and Zhang, 2009).
"""

from collections.abc import Iterator
from enum import IntEnum
from typing import Any

import numpy as np
from scipy import sparse
from sparse_dot_topn import sp_matmul_topn

from hadoop.blocks import Block

# A cell is one integer, the score above the count, so a single product ranks and counts,
# and gives the same sums in any order.
_COUNT_BITS = 20
_SCORE_UNIT = 2**24
_BARRED = -(2**62)
_CELLS_AT_ONCE = 500_000


class Link(IntEnum):
    """What a row `user, other, link` of the job's input says."""

    FRIEND = 0
    # Don't suggest `other` to `user`.
    BARRED = 1
    # Don't suggest `user` to anyone.
    HIDDEN = 2


def people_of(links: Block) -> Block:
    """How many friends each has, and who is hidden. A block holds all of a user's rows."""
    friendly = links["user"][links["link"] == Link.FRIEND]
    people, degrees = np.unique(friendly, return_counts=True)
    hidden = links["user"][links["link"] == Link.HIDDEN]
    return {"people": people, "degrees": degrees.astype(np.int32), "hidden": hidden}


def rows_for_partition(links: Block, partition: int, partitions: int) -> np.ndarray:
    """The friend lists that name someone of the partition, and its own barred pairs."""
    user, is_friend = links["user"], links["link"] == Link.FRIEND
    introducers = user[is_friend & (links["other"] % partitions == partition)]
    barred = (links["link"] == Link.BARRED) & (user % partitions == partition)
    return barred | (is_friend & np.isin(user, introducers))


class Introductions:
    """Ranks strangers for the users of one partition. Ids are used as indexes.

    Someone with more than `cap` friends (0: no cap) introduces only the `cap` best connected
    of them. Pairs that meet some other way still count that person, so counts stay exact.
    """

    def __init__(self, links: Block, size: int, cap: int) -> None:
        self._size = size
        degrees = np.zeros(size, np.int32)
        degrees[links["people"]] = links["degrees"]
        lists = self._pairs(links, Link.FRIEND)
        self._friends = lists.T.tocsr()
        self._barred = self._friends + self._pairs(links, Link.BARRED) + self._identity()
        _weigh(lists, degrees)
        lists.data[np.isin(lists.indices, links["hidden"])] = 0
        lists.eliminate_zeros()
        self._past_cap = _cut_to_cap(lists, degrees, cap).T.tocsr()
        # With these extra rows the product itself sinks a barred cell below zero.
        self._lists = sparse.vstack([lists, self._identity() * _BARRED], "csr", np.int64)

    def best(self, users: np.ndarray, top: int, threads: int = 1) -> Iterator[tuple[int, Any]]:
        """Part-file records of those users who have any stranger, best first."""
        users = users[np.diff(self._friends.indptr)[users] > 0]
        step = max(_CELLS_AT_ONCE // top, 1)
        for start in range(0, len(users), step):
            ids = users[start : start + step]
            left = sparse.hstack([self._friends[ids], self._barred[ids].sign()], "csr", np.int64)
            left.sort_indices()
            found = sp_matmul_topn(left, self._lists, top, 0, sort=True, n_threads=threads)
            if self._past_cap.nnz:
                self._add_past_cap(ids, found)
            yield from _records(ids, found)

    def _add_past_cap(self, ids: np.ndarray, found: sparse.csr_matrix) -> None:
        hubs = np.unique(self._past_cap.indices)
        rows = np.repeat(np.arange(len(ids)), np.diff(found.indptr))
        known, missed = self._friends[ids][:, hubs], self._past_cap[:, hubs]
        widest = np.diff(known.indptr).max() + np.diff(missed.indptr).max()
        step = max(10 * _CELLS_AT_ONCE // widest, 1)
        for start in range(0, found.nnz, step):
            cells = slice(start, start + step)
            shared = known[rows[cells]].multiply(missed[found.indices[cells]])
            found.data[cells] += shared @ np.ones(len(hubs), np.int64)
        if (unsorted := (np.diff(found.data) > 0) & (np.diff(rows) == 0)).any():
            moving = np.flatnonzero(np.isin(rows, rows[1:][unsorted]))
            order = moving[np.lexsort((-found.data[moving], rows[moving]))]
            found.data[moving], found.indices[moving] = found.data[order], found.indices[order]

    def _pairs(self, links: Block, link: Link) -> sparse.csr_matrix:
        rows = links["link"] == link
        cells = (links["user"][rows], links["other"][rows])
        ones = np.ones(len(cells[0]), np.int8)
        return sparse.csr_matrix((ones, cells), shape=(self._size, self._size))

    def _identity(self) -> sparse.csr_matrix:
        return sparse.identity(self._size, np.int64, "csr")


def _weigh(lists: sparse.csr_matrix, degrees: np.ndarray) -> None:
    """Set each cell to what its row's person adds to a pair that ends in its column's."""
    known = np.maximum(degrees, 1)
    weights = np.repeat(_SCORE_UNIT / np.sqrt(known), np.diff(lists.indptr))
    # Just enough to settle a tie for whoever has more friends.
    weights *= (known**0.001)[lists.indices]
    lists.data = weights.astype(np.int64) << _COUNT_BITS | 1


def _cut_to_cap(lists: sparse.csr_matrix, degrees: np.ndarray, cap: int) -> sparse.csr_matrix:
    """Shorten the long rows in place, and return the cells taken out."""
    cut = np.zeros(lists.nnz, bool)
    for row in np.flatnonzero(np.diff(lists.indptr) > cap) if cap else []:
        start, end = lists.indptr[row : row + 2]
        cut[start + np.argsort(-degrees[lists.indices[start:end]], kind="stable")[cap:]] = True
    taken = lists.copy()
    taken.data[~cut], lists.data[cut] = 0, 0
    for matrix in (taken, lists):
        matrix.eliminate_zeros()
    return taken


def _records(ids: np.ndarray, found: sparse.csr_matrix) -> Iterator[tuple[int, Any]]:
    counts, bounds = found.data & (2**_COUNT_BITS - 1), found.indptr.tolist()
    for user, start, end in zip(ids.tolist(), bounds, bounds[1:], strict=False):
        if end > start:
            yield user, {"people": found.indices[start:end], "common": counts[start:end]}
