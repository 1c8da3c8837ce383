"""What the latest visits say of every post, to one reader at one moment."""

from functools import cached_property

import numpy as np

from hadoop.kernels.recent import Recent
from hadoop.kernels.visits import HOUR, NO_TIME
from hadoop.ranking.history import History
from hadoop.ranking.model import Model

# A longer pause ends a reader's stay.
_PAUSE = HOUR // 2


class Lately:
    def __init__(self, model: Model, recent: Recent, history: History) -> None:
        self.recent, self.now, self._history = recent, model.now, history
        self._columns = recent.columns_of(history.posts)
        self.births = model.trends.births(history.posts, self.now)
        self.hours_away = max(self.now - history.times[0], 0) / HOUR
        # 1 while the reader is on the site, and near 0 once they have left.
        self.presence = 1 / (1 + 3 * self.hours_away)

    def of(self, values: np.ndarray, posts: np.ndarray) -> np.ndarray:
        return values[self.recent.columns_of(posts)]

    @cached_property
    def likeness(self) -> np.ndarray:
        """For each visit: how much of what its reader read, this reader did too.

        A post that many have read says less.
        """
        recent, own = self.recent, np.zeros(len(self.recent.posts) + 1)
        own[self._columns] = self._history.weights
        own /= np.sqrt(recent.visits_of_posts + 1)
        visits = recent.visits_of_readers
        shared = np.bincount(recent.readers, own[recent.columns], len(visits))
        return (shared / (visits + 10))[recent.readers]

    @cached_property
    def alike(self) -> np.ndarray:
        return self.recent.by_post(self.likeness)

    @cached_property
    def alike_just_now(self) -> np.ndarray:
        return self.recent.by_post(self.likeness * self.recent.freshness)

    @cached_property
    def with_last_post(self) -> np.ndarray:
        """How many readers each post shares with the reader's last one. Busy ones count less."""
        recent, shares = self.recent, np.zeros(len(self.recent.visits_of_readers))
        readers = recent.readers[recent.columns == self._columns[0]]
        shares[readers] = 1 / (recent.visits_of_readers[readers] + 5)
        return recent.by_post(shares[recent.readers])

    def liking_for_author(self, posts: np.ndarray, births: np.ndarray) -> np.ndarray:
        """The share of its author's recent posts that the reader chose."""
        authors = self._authors(self.recent.columns_of(posts), births)
        own = self._authors(self._columns, self.births)
        size = len(self.recent.visits_of_readers) + 1
        chosen = np.bincount(own, self._history.weights, size)
        chosen[-1] = 0
        started = np.bincount(self._first_readers, minlength=size)
        return chosen[authors] / (started[authors] + 3)

    def stays_since(self, times: np.ndarray) -> np.ndarray:
        """How often the reader has come and gone since each of these times."""
        own = self._history.times
        ends = own[(np.diff(own, prepend=self.now) < -_PAUSE) & (own != NO_TIME)]
        return np.searchsorted(-ends, -times)

    def _authors(self, columns: np.ndarray, births: np.ndarray) -> np.ndarray:
        """Publishing is a post's first visit. In a log without that, its first reader stands in."""
        recent = self.recent
        first = recent.first_and_last[0][columns]
        is_known = (first < len(recent.times)) & (recent.times.take(first, mode="clip") <= births)
        return np.where(is_known, self._first_readers[columns], len(recent.visits_of_readers))

    @cached_property
    def _first_readers(self) -> np.ndarray:
        recent = self.recent
        first, nobody = recent.first_and_last[0], len(recent.visits_of_readers)
        return np.where(first < len(recent.times), recent.readers.take(first, mode="clip"), nobody)
