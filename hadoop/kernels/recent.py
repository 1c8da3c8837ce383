"""The site's latest visits, one by one. They tell what is going on between two runs."""

from functools import cached_property

import numpy as np

from hadoop.blocks import Block, take_rows
from hadoop.kernels.trending import Trends
from hadoop.kernels.visits import HOUR, LIKE, NO_TIME, VIEW, WRITTEN, pairs_of, visits_of

# Every ranking by the learned scorer passes over them a few times.
EVENTS_KEPT, VISITS_KEPT = 25_000, 20_000
_NEVER = -NO_TIME


def latest(events: Block) -> Block:
    """The last EVENTS_KEPT that have a time."""
    events = take_rows(events, events["time"] != NO_TIME)
    order = np.lexsort((events["kind"], events["post"], events["time"]))
    return take_rows(events, order[-EVENTS_KEPT:])


def visits_by_time(events: Block) -> Block:
    """From dated events, of which those that the last run did not count are `is_new`.

    `reader` numbers the users anew, `column` is a place in the extra array `posts`, and `liked`
    is the time of a first like, favorite or comment.
    """
    visits = visits_of(events)
    visit = np.searchsorted(pairs_of(visits), pairs_of(events))
    is_liking = events["kind"] >= LIKE
    liked, is_new = np.full(len(visits["time"]), _NEVER), np.ones(len(visits["time"]), bool)
    np.minimum.at(liked, visit[is_liking], events["time"][is_liking])
    is_new[visit[~events["is_new"]]] = False
    posts, columns = np.unique(visits["post"], return_inverse=True)
    rows = {
        "reader": np.unique(visits["user"], return_inverse=True)[1],
        "column": columns,
        "time": visits["time"],
        "liked": liked,
        "is_own": visits["kind"] == WRITTEN,
        "is_new": is_new,
    }
    return take_rows(rows, np.lexsort((columns, visits["time"]))) | {"posts": posts}


class Recent:
    """`visits_by_time`, as they stood before the Unix time `end`.

    Values by post have a spare last place, which is the 0 of every post without a visit.
    """

    def __init__(self, rows: Block, end: int = _NEVER) -> None:
        last = int(np.searchsorted(rows["time"], end))
        kept = slice(max(last - VISITS_KEPT, 0), last)
        self.posts = rows["posts"]
        self.readers, self.columns = rows["reader"][kept], rows["column"][kept]
        self.times, self._is_liked = rows["time"][kept], rows["liked"][kept] < end
        self._is_own, self._is_new = rows["is_own"][kept], rows["is_new"][kept]
        self._trends: tuple[Trends, Trends] | None = None
        self._heat: dict[tuple[float, bool], np.ndarray] = {}

    def added_to(self, stored: Trends) -> Trends:
        if not self._trends or self._trends[0] is not stored:
            new = np.flatnonzero(self._is_new)
            visits = {
                "post": self.posts[self.columns[new]],
                "time": self.times[new],
                "kind": np.select([self._is_own[new], self._is_liked[new]], [WRITTEN, LIKE], VIEW),
                "linking": self.visits_of_readers[self.readers[new]] > 1,
            }
            self._trends = stored, stored.plus(visits)
        return self._trends[1]

    def columns_of(self, posts: np.ndarray) -> np.ndarray:
        places = np.searchsorted(self.posts, posts)
        return np.where(self._padded_posts[places] == posts, places, len(self.posts))

    def by_post(self, values: np.ndarray | None = None) -> np.ndarray:
        """Sums of a value for each visit."""
        return np.bincount(self.columns, values, len(self.posts) + 1)

    def heat(self, half_life: float, now: float, *, of_likes: bool = False) -> np.ndarray:
        """Each post's visits, halved for every `half_life` hours that have passed since."""
        if (key := (half_life, of_likes)) not in self._heat:
            counts = np.exp2(-(self._hours / half_life).clip(max=100))
            self._heat[key] = self.by_post(counts * self._is_liked if of_likes else counts)
        return self._heat[key] * 0.5 ** (max(now - self._last_time, 0) / HOUR / half_life)

    @cached_property
    def freshness(self) -> np.ndarray:
        """Of each visit. It fades slowly, so a quiet hour hardly changes it."""
        return 1 / (1 + self._hours)

    @cached_property
    def visits_of_readers(self) -> np.ndarray:
        return np.bincount(self.readers, minlength=1)

    @cached_property
    def visits_of_posts(self) -> np.ndarray:
        return self.by_post()

    @cached_property
    def first_and_last(self) -> tuple[np.ndarray, np.ndarray]:
        """The places of each post's visits. With none, they are just outside the rows."""
        count, size = len(self.times), len(self.posts) + 1
        first, last = np.full(size, count), np.full(size, -1)
        np.minimum.at(first, self.columns, np.arange(count))
        np.maximum.at(last, self.columns, np.arange(count))
        return first, last

    @cached_property
    def _padded_posts(self) -> np.ndarray:
        return np.append(self.posts, -1)

    @cached_property
    def _last_time(self) -> int:
        return int(self.times[-1]) if len(self.times) else 0

    @cached_property
    def _hours(self) -> np.ndarray:
        return (self._last_time - self.times) / HOUR
