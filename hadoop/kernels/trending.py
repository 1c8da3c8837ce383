"""How many readers came to each post, and how lately."""

import numpy as np

from hadoop.blocks import Block
from hadoop.kernels.visits import HOUR, NO_TIME

HALF_LIFE_HOURS = (3, 12, 48, 192, 768, 3072)
PLAIN_HALF_LIFE = 12
# The heat of a post with no dated visit. Finite, so that it can be written as JSON.
COLD = -1e9


def heat_of(visits: Block, latest: int) -> Block:
    """For each post visited: `readers`, and for each half-life the log of their decayed count.

    Logarithms, because a year of 3-hour half-lives is far beyond any float.
    """
    age = (latest - visits["time"])[:, None] / (np.array(HALF_LIFE_HOURS) * HOUR)
    heat = np.where(visits["time"][:, None] == NO_TIME, COLD, -age * np.log(2))
    return summed({"post": visits["post"], "readers": np.ones(len(heat), int), "heat": heat})


def summed(rows: Block) -> Block:
    order = np.argsort(rows["post"], kind="stable")
    posts, starts = np.unique(rows["post"][order], return_index=True)
    return {
        "post": posts,
        "readers": np.add.reduceat(rows["readers"][order], starts),
        "heat": np.logaddexp.reduceat(rows["heat"][order], starts),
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
        self._orders: dict[int, np.ndarray] = {}

    def readers(self, posts: np.ndarray) -> np.ndarray:
        return self._readers.take(posts, mode="clip")

    def relative(self, posts: np.ndarray) -> np.ndarray:
        """A column a half-life: each post's decayed count over the highest among these."""
        heat = self._heat.take(posts, axis=0, mode="clip")
        return np.exp(heat - heat.max(axis=0, initial=COLD)) * (heat > COLD / 2)

    def best(self, half_life: int, unwanted: np.ndarray, count: int) -> np.ndarray:
        """The hottest posts. Those with only undated visits follow, most read first."""
        if half_life not in self._orders:
            heat = self._heat[:, HALF_LIFE_HOURS.index(half_life)]
            order = np.lexsort((-self._readers, -np.where(heat > COLD / 2, heat, COLD)))
            self._orders[half_life] = order[self._readers[order] > 0]
        head = self._orders[half_life][: count + len(unwanted)]
        return head[~np.isin(head, unwanted)][:count]
