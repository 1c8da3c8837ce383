"""How many readers came to each post, and how lately."""

from copy import copy
from functools import cached_property
from typing import Self

import numpy as np

from hadoop.blocks import Block, is_among, join_blocks, take_rows
from hadoop.kernels.visits import DAY, HOUR, NO_TIME, VIEW, WRITTEN, is_linking, pairs_of

HALF_LIFE_HOURS = (3, 12, 48, 192, 768, 3072)
PLAIN_HALF_LIFE = 12
# The heat of a post with no dated visit. Finite, so that it can be written as JSON.
COLD = -1e9
# The `since` of such a post: after every real time, so that any of those is the earlier.
_NEVER = -NO_TIME
# That of a post which is newer than the figures.
_UNKNOWN = _NEVER + 1
# All posts that are older, or have no time, count as this old.
_MOST_DAYS = 400


def heat_of(visits: Block, latest: int) -> Block:
    """For each post visited: `readers`, and for each half-life the log of their decayed count.

    `passers` are those who read other posts too, and did no more than read this one. No like
    adds to them, so they can tell how much a post was shown without holding its likes against it.
    `since` is the time of its first visit.

    Being published is a post's first visit, though its author is not one of its readers.
    Logarithms, because a year of 3-hour half-lives is far beyond any float.
    Visits that are not all of their readers' say in a column which of them are `linking`.
    """
    age = (latest - visits["time"])[:, None] / (np.array(HALF_LIFE_HOURS) * HOUR)
    heat = np.where(visits["time"][:, None] == NO_TIME, COLD, -age * np.log(2))
    readers = (visits["kind"] != WRITTEN).astype(int)
    links = visits["linking"] if "linking" in visits else is_linking(visits)
    passers = (links & (visits["kind"] == VIEW)).astype(int)
    since = np.where(visits["time"] == NO_TIME, _NEVER, visits["time"])
    return summed(
        {
            "post": visits["post"],
            "readers": readers,
            "passers": passers,
            "since": since,
            "heat": heat,
        }
    )


def summed(rows: Block) -> Block:
    order = np.argsort(rows["post"], kind="stable")
    posts, starts = np.unique(rows["post"][order], return_index=True)
    return {
        "post": posts,
        "readers": np.add.reduceat(rows["readers"][order], starts),
        "passers": np.add.reduceat(rows["passers"][order], starts),
        "since": np.minimum.reduceat(rows["since"][order], starts),
        "heat": np.logaddexp.reduceat(rows["heat"][order], starts),
    }


def updated(stored: Block, before: Block, after: Block) -> Block:
    """Stored sums, once some readers' visits have grown from `before` to `after`."""
    latest = int(stored["latest"])
    was, now = (heat_of(visits, latest) for visits in (before, after))
    added = heat_of(take_rows(after, ~np.isin(pairs_of(after), pairs_of(before))), latest)
    # Heat is a logarithm, so it can only be added to. The counts are replaced.
    no_heat = np.full_like(now["heat"], COLD)
    rows = [
        {name: stored[name] for name in now}
        | {"heat": stored["heat"].reshape(-1, no_heat.shape[1])},
        added | {name: 0 * added[name] for name in ("readers", "passers")},
        now | {"heat": no_heat},
        was
        | {
            "heat": no_heat[: len(was["post"])],
            "readers": -was["readers"],
            "passers": -was["passers"],
        },
    ]
    sums = summed(join_blocks(rows))
    return {name: sums[name].astype(stored[name].dtype) for name in sums} | {
        "latest": np.array(latest)
    }


class Trends:
    def __init__(self, rows: Block) -> None:
        # The extra last row stands for every post that is newer than these figures.
        size = int(rows["post"].max(initial=-1)) + 2
        self._readers = np.zeros(size, np.float32)
        self._heat = np.full((size, len(HALF_LIFE_HOURS)), COLD, np.float32)
        self._readers[rows["post"]] = rows["readers"]
        self._heat[rows["post"]] = rows["heat"].reshape(-1, len(HALF_LIFE_HOURS))
        if self._heat.max() > COLD / 2:
            # Being published is a post's first visit, which the next run will count too.
            self._heat[-1] = 0
        self._passers, self._since = np.zeros(size, np.float32), np.full(size, _UNKNOWN)
        self._newest = NO_TIME
        # Figures that an earlier version stored have neither.
        if "since" in rows:
            self._passers[rows["post"]], self._since[rows["post"]] = rows["passers"], rows["since"]
            self._newest = int(rows["since"][rows["since"] != _NEVER].max(initial=NO_TIME))
        # The Unix time that heat is measured at.
        self._latest = int(rows.get("latest", 0))
        self._orders: dict[int, np.ndarray] = {}
        self._places: dict[int, np.ndarray] = {}
        # Set by `plus`: the figures that these grew from, and the posts with later visits.
        self._before: Trends | None = None
        self._warmed = np.empty(0, int)

    def plus(self, visits: Block) -> Self:
        """These figures with later visits counted too, each of which has a time."""
        if not len(visits["post"]):
            return self
        rows = heat_of(visits, self._latest)
        posts, new = rows["post"], copy(self)
        more = max(int(posts[-1]) + 2 - len(self._readers), 0)

        def grown(old: np.ndarray, filler: float) -> np.ndarray:
            added = np.full((more, *old.shape[1:]), filler, old.dtype)
            return np.concatenate([old[:-1], added, old[-1:]])

        new._readers, new._passers = grown(self._readers, 0), grown(self._passers, 0)
        new._since, new._heat = grown(self._since, _UNKNOWN), grown(self._heat, COLD)
        new._readers[posts] += rows["readers"]
        new._passers[posts] += rows["passers"]
        new._heat[posts] = np.logaddexp(new._heat[posts], rows["heat"])
        new._since[posts] = np.minimum(new._since[posts], rows["since"])
        new._newest = max(self._newest, int(new._since[posts].max()))
        new._orders, new._places, new._before, new._warmed = {}, {}, self, posts
        vars(new).pop("_by_birth", None)
        return new

    def readers(self, posts: np.ndarray) -> np.ndarray:
        return self._readers.take(posts, mode="clip")

    def passers(self, posts: np.ndarray) -> np.ndarray:
        return self._passers.take(posts, mode="clip")

    def ages(self, posts: np.ndarray) -> np.ndarray:
        """The days by which each is older than the newest post."""
        since = self._since.take(posts, mode="clip")
        days = ((self._newest - since) / DAY).clip(0, _MOST_DAYS)
        return np.where(since == _NEVER, _MOST_DAYS, days).astype(np.float32)

    def births(self, posts: np.ndarray, now: float) -> np.ndarray:
        """The Unix time of each post's first visit."""
        since = self._since.take(posts, mode="clip")
        return np.where(since == _NEVER, now - _MOST_DAYS * DAY, since.clip(max=now))

    def born_after(self, times: np.ndarray) -> np.ndarray:
        """How many posts were."""
        births = self._by_birth[1]
        return len(births) - np.searchsorted(births, times, "right")

    def born_around(self, time: float, count: int) -> np.ndarray:
        """So many posts on each side of that time, nearest first."""
        posts, births = self._by_birth
        middle = int(np.searchsorted(births, time))
        places = np.arange(max(middle - count, 0), min(middle + count + 1, len(posts)))
        return posts[places[np.argsort(np.abs(places - middle), kind="stable")]]

    def relative(self, posts: np.ndarray) -> np.ndarray:
        """A column a half-life: each post's decayed count over the highest among these."""
        heat = self._heat.take(posts, axis=0, mode="clip")
        return np.exp(heat - heat.max(axis=0, initial=COLD)) * (heat > COLD / 2)

    def visits(self, posts: np.ndarray, half_life: int, now: float = 0) -> np.ndarray:
        """Each post's decayed count, at `now` or else at the latest visit."""
        heat = self._heat.take(posts, axis=0, mode="clip")[:, HALF_LIFE_HOURS.index(half_life)]
        return np.exp(heat) * 0.5 ** (max(now - self._latest, 0) / (half_life * HOUR))

    def best(self, half_life: int, unwanted: np.ndarray, count: int) -> np.ndarray:
        """The hottest posts. Those with only undated visits follow, most read first."""
        head = self._order(half_life)[: count + len(unwanted)]
        return head[~is_among(head, unwanted)][:count]

    def places(self, half_life: int, posts: np.ndarray, unwanted: np.ndarray) -> np.ndarray:
        """Where `best` would put each post, from 0. Infinite if it never would."""
        if half_life not in self._places:
            order, place_of = self._order(half_life), np.full(len(self._readers), np.inf, "f4")
            place_of[order] = np.arange(len(order))
            self._places[half_life] = place_of
        places, skipped = (self._places[half_life].take(i, mode="clip") for i in (posts, unwanted))
        return places - np.searchsorted(np.sort(skipped), places)

    @cached_property
    def _by_birth(self) -> tuple[np.ndarray, np.ndarray]:
        posts = np.flatnonzero(self._since < _NEVER)
        posts = posts[np.argsort(self._since[posts], kind="stable")]
        return posts, self._since[posts].astype(float)

    def _order(self, half_life: int) -> np.ndarray:
        """The posts that have a visit, hottest first."""
        if half_life in self._orders:
            return self._orders[half_life]
        heat = np.ascontiguousarray(self._heat[:-1, HALF_LIFE_HOURS.index(half_life)])
        posts = self._warmed if self._before else np.arange(len(heat))
        posts = posts[(heat[posts] > COLD / 2) | (self._readers[posts] > 0)]
        warmth = np.where(heat[posts] > COLD / 2, heat[posts], COLD)
        order = posts[np.lexsort((-self._readers[posts], -warmth))]
        if self._before:
            # The others have not moved, and merging is many times quicker than sorting.
            others = self._before._order(half_life)
            others = others[~np.isin(others, self._warmed, kind="table")]
            order = np.insert(others, np.searchsorted(-heat[others], -heat[order]), order)
        self._orders[half_life] = order
        return order
