"""Visits: all that one reader did with one post, as one row.

An event block has the columns `user`, `post`, `kind` and, but for item-cf, `time`.
It holds all of each of its users. A block of visits adds `weight`.
Either may have `finished`, which marks the views that came to the end of the text.
"""

import numpy as np
from scipy import sparse

from hadoop.blocks import Block, take_rows
from hadoop.kernels.sparse import matrix

# WRITTEN marks a user's own post, at the time it was published.
WRITTEN, VIEW, LIKE, FAVORITE, COMMENT = range(5)
# A visit weighs as much as its strongest event.
WEIGHT_OF_KIND = np.array([0.5, 0.5, 1, 1, 1], np.float32)
# In `default`, a view that came to the end weighs this much more.
_GAIN_OF_FINISHING = 0.25
# Before every real time, so that undated events are always part of the past.
NO_TIME = -(2**40)
HOUR, DAY = 3600, 86400


def pairs_of(rows: Block) -> np.ndarray:
    """One number for each user and post."""
    return rows["user"].astype(np.int64) << 32 | rows["post"]


def visits_of(events: Block) -> Block:
    """In order of user and post, each with its first time and the last of its kinds.

    Whatever authors do with their own posts stays WRITTEN.
    """
    pair = pairs_of(events)
    order = np.argsort(pair, kind="stable")
    starts = np.flatnonzero(np.diff(pair[order], prepend=-1))
    kinds = events["kind"][order]
    kind = np.maximum.reduceat(kinds, starts)
    kind[np.minimum.reduceat(kinds, starts) == WRITTEN] = WRITTEN
    visits = {
        "user": events["user"][order[starts]],
        "post": events["post"][order[starts]],
        "kind": kind,
        "time": np.minimum.reduceat(events["time"][order], starts),
        "weight": WEIGHT_OF_KIND[kind],
    }
    if "finished" in events:
        visits["finished"] = np.logical_or.reduceat(events["finished"][order], starts)
    return visits


def weights_with_finishing(visits: Block) -> np.ndarray:
    """Reading to the end says more than opening, and less than a like."""
    is_finished = (visits["kind"] == VIEW) & visits.get("finished", False)
    return visits["weight"] + is_finished * np.float32(_GAIN_OF_FINISHING)


def by_readers(visits: Block) -> Block:
    """Writing a post says what its author likes, but not that their posts are alike."""
    return take_rows(visits, visits["kind"] != WRITTEN)


def is_linking(visits: Block) -> np.ndarray:
    """The visits that say which posts are alike: those of readers of two posts or more.

    The others would only dilute a post's likeness, so a burst of guests would bury it.
    """
    is_read, users = visits["kind"] != WRITTEN, np.unique(visits["user"], return_inverse=True)[1]
    return is_read & (np.bincount(users, is_read)[users] > 1)


def linking(visits: Block) -> Block:
    return take_rows(visits, is_linking(visits))


def of_returning(events: Block) -> Block:
    """Without the readers who came for one post and did nothing else."""
    visits = visits_of(events)
    users, counts = np.unique(visits["user"], return_counts=True)
    return take_rows(
        events, np.isin(events["user"], users[counts > 1]) | (events["kind"] == WRITTEN)
    )


def capped(visits: Block, cap: int) -> Block:
    """Each user's latest `cap` visits (0: all), weakened by the share that was dropped.

    So an account that reads everything costs little and changes little.
    """
    _, starts, lengths = np.unique(visits["user"], return_index=True, return_counts=True)
    weight = visits["weight"].copy()
    for row in np.flatnonzero(lengths > cap) if cap else []:
        own = slice(starts[row], starts[row] + lengths[row])
        # Seeded by the user, so that every runner breaks ties alike.
        ties = np.random.default_rng(visits["user"][own.start]).permutation(lengths[row])
        weight[own] *= cap / lengths[row]
        weight[own.start + np.lexsort((ties, visits["time"][own]))[:-cap]] = 0
    return take_rows(visits | {"weight": weight}, weight > 0)


def by_user(visits: Block, size: int, values: np.ndarray | None = None) -> sparse.csr_matrix:
    """A row for each user present, holding the weights unless other values are given."""
    users, rows = np.unique(visits["user"], return_inverse=True)
    values = visits["weight"] if values is None else values
    return matrix(rows, visits["post"], values, (len(users), size))
