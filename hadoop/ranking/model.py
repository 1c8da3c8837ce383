"""Putting the jobs' results together, be they stored or built in memory for a replay."""

from collections.abc import Callable
from functools import cached_property
from typing import Protocol, TypeVar

import numpy as np

from hadoop.blocks import Block
from hadoop.kernels.als import Factors
from hadoop.kernels.recent import Recent
from hadoop.kernels.trending import Trends

T = TypeVar("T")

# The parts that hold a list of neighbors for each post.
RP3, CO_READERS, CONTENT = NEIGHBOR_PARTS = ("rp3", "co-readers", "content")
_NO_TRENDS = Trends({name: np.empty(0, int) for name in ("post", "readers", "heat")})


class Parts(Protocol):
    def neighbors(self, part: str, posts: np.ndarray) -> Block:
        """Rows of `source` (a place among `posts`), `post` and `score`."""

    def arrays(self, part: str, make: Callable[[Block], T]) -> T | None:
        """What `make` gives for the part's arrays, or None if the part is missing."""


class Model:
    """Any part may be missing, and then says nothing."""

    def __init__(self, parts: Parts, now: float) -> None:
        self._parts, self.neighbors, self.now = parts, parts.neighbors, now

    @cached_property
    def recent(self) -> Recent | None:
        recent = self._parts.arrays("recent", Recent)
        return recent if recent and len(recent.times) else None

    @cached_property
    def trends(self) -> Trends:
        stored = self._parts.arrays("trends", Trends) or _NO_TRENDS
        return self.recent.added_to(stored) if self.recent else stored

    @cached_property
    def factors(self) -> Factors | None:
        return self._parts.arrays("factors", Factors)
