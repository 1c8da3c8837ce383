"""What the site could offer at one past moment."""

from collections import Counter
from collections.abc import Collection, Sequence
from copy import copy
from itertools import islice
from typing import Self

import numpy as np

from blogrec.blog import heat
from hadoop.kernels.visits import FAVORITE, LIKE, NO_TIME, VIEW
from hadoop.ranking.history import History
from hadoop.ranking.languages import Languages
from hadoop.ranking.moments import PastDay
from hadoop.ranking.offer import UNTRIED_BELOW_READERS, UNTRIED_COUNT, UNTRIED_FOR, Origin
from recommend.replay_log import Log


class PastOffer:
    """Follows and hidden suggestions play no part."""

    def __init__(self, log: Log, day: PastDay, now: int) -> None:
        self._is_born = is_born = day.is_born(now)
        self._groups = {post: group for post, group in log.groups.items() if is_born[post]}
        sizes = Counter(self._groups.values())
        self._origins = dict(log.origins)
        for post, group in self._groups.items():
            self._origins[post] = log.origins[post]._replace(is_translated=sizes[group] > 1)
        self._touched: set[int] = set()
        events, born = day.events, np.flatnonzero(is_born)
        is_past = events["time"] < now
        readers, likes, favorites = (
            np.bincount(events["post"][is_past & (events["kind"] == kind)], minlength=log.size)[
                born
            ]
            for kind in (VIEW, LIKE, FAVORITE)
        )
        is_dated = log.published[born] != NO_TIME
        ages = np.where(is_dated, now - log.published[born], 0)
        hotness = np.log2(heat.points(readers, likes, favorites))
        hotness -= ages / heat.HALF_LIFE.total_seconds()
        self._hottest = born[np.lexsort((-born, -hotness))].tolist()
        is_untried = is_dated & (ages <= UNTRIED_FOR.total_seconds())
        is_untried &= readers < likes + UNTRIED_BELOW_READERS
        newest = np.lexsort((-born, ages))
        self._untried = born[newest[is_untried[newest]]][:UNTRIED_COUNT].tolist()

    def to(self, history: History) -> Self:
        offer = copy(self)
        offer._touched = set(history.touched.tolist())
        known = {self._groups.get(post) for post in offer._touched}
        offer._touched.update(post for post, group in self._groups.items() if group in known)
        return offer

    def among(self, posts: Collection[int]) -> dict[int, Origin]:
        return {post: self._origins[post] for post in posts if self._is_offered(post)}

    def hottest(
        self,
        count: int,
        languages: Languages,
        but_posts: Collection[int],
        but_authors: Collection[int],
    ) -> dict[int, Origin]:
        found = (
            (post, origin)
            for post in filter(self._is_offered, self._hottest)
            for origin in [self._origins[post]]
            if post not in but_posts and origin.author not in but_authors
            if origin.suits(languages)
        )
        return dict(islice(found, count))

    def followed(self) -> Sequence[int]:
        return []

    def untried(self) -> Sequence[int]:
        return self._untried

    def _is_offered(self, post: int) -> bool:
        return post in self._origins and self._is_born[post] and post not in self._touched
