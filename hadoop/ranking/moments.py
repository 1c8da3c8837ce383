"""The model as it stood at any second of a past day.

The jobs' parts date from that midnight, and the latest visits are those before that second.
"""

from collections.abc import Callable
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from scipy import sparse

from hadoop.blocks import Block, join_blocks, take_rows
from hadoop.kernels import recent
from hadoop.kernels.als import AlsSettings
from hadoop.kernels.visits import DAY, by_readers, visits_of
from hadoop.ranking.history import History
from hadoop.ranking.holdout import daily_fold, rows_of
from hadoop.ranking.model import CONTENT, Model
from hadoop.ranking.trial import Setup, Trial, edges_of

T = TypeVar("T")

# Subjects are compared again once the posts have grown by this share, much as the job does.
_NEW_POSTS_SHARE = 0.01


def foreseeable_visits(events: Block) -> Block:
    """Readers' visits, in order of time, where reader and post each had an earlier event."""
    visits = by_readers(visits_of(events))
    is_later = np.ones(len(visits["time"]), bool)
    for name in ("user", "post"):
        ids, places = np.unique(events[name], return_inverse=True)
        first = np.full(len(ids), np.iinfo(np.int64).max)
        np.minimum.at(first, places, events["time"])
        is_later &= first[np.searchsorted(ids, visits[name])] < visits["time"]
    visits = take_rows(visits, is_later)
    return take_rows(visits, np.argsort(visits["time"], kind="stable"))


class PastDay:
    def __init__(self, events: Block, day: int, setup: Setup, als: AlsSettings) -> None:
        self.start, self._setup = day * DAY, setup
        self.events = take_rows(events, events["time"] < self.start + DAY)
        self.trial = Trial(daily_fold(self.events, day), setup, als)
        self._own = take_rows(self.events, self.events["time"] >= self.start)
        self._content: tuple[int, sparse.csr_matrix] | None = None

    def visits(self) -> Block:
        """The day's foreseeable ones. Each has the strongest kind that it reached that day."""
        visits = foreseeable_visits(self.events)
        return take_rows(visits, visits["time"] >= self.start)

    def history(self, user: int, now: int) -> History:
        own = rows_of(self._by_user, user)
        return History(visits_of(take_rows(own, own["time"] < now)))

    def is_born(self, now: int) -> np.ndarray:
        is_born = self.trial.is_born.copy()
        is_born[self._own["post"][self._own["time"] < now]] = True
        return is_born

    def model(self, now: int) -> Model:
        return Model(_Moment(self, now), now)

    def content(self, now: int) -> sparse.csr_matrix:
        posts, times = self._births
        old = np.flatnonzero(self.trial.is_born)
        count = int(np.searchsorted(times, now))
        count -= count % max(int(_NEW_POSTS_SHARE * len(old)), 1)
        if not self._content or self._content[0] != count:
            existing = np.union1d(old, posts[:count])
            wanted = np.intersect1d(self._by_user["post"], existing)
            self._content = count, self._setup.content(existing, wanted)
        return self._content[1]

    @cached_property
    def latest_visits(self) -> Block:
        events = join_blocks([recent.latest(self.trial.fold.events), self._own])
        return recent.visits_by_time(events | {"is_new": events["time"] >= self.start})

    @cached_property
    def _by_user(self) -> Block:
        """All events of those who were active that day."""
        events = take_rows(self.events, np.isin(self.events["user"], self._own["user"]))
        return take_rows(events, np.argsort(events["user"], kind="stable"))

    @cached_property
    def _births(self) -> tuple[np.ndarray, np.ndarray]:
        """The day's new posts and their times, in order."""
        own = take_rows(self._own, ~self.trial.is_born[self._own["post"]])
        own = take_rows(own, np.lexsort((own["post"], own["time"])))
        first = np.sort(np.unique(own["post"], return_index=True)[1])
        return own["post"][first], own["time"][first]


class _Moment:
    def __init__(self, day: PastDay, now: int) -> None:
        self._day, self._now = day, now

    def neighbors(self, part: str, posts: np.ndarray) -> Block:
        if part != CONTENT:
            return self._day.trial.neighbors(part, posts)
        return edges_of(self._day.content(self._now), posts, self._day.is_born(self._now))

    def arrays(self, part: str, make: Callable[[Block], T]) -> Any:
        if part == "recent":
            return recent.Recent(self._day.latest_visits, self._now)
        return self._day.trial.arrays(part, make)
