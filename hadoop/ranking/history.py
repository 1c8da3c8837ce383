from collections.abc import Collection
from copy import copy

import numpy as np

from hadoop.blocks import Block, take_rows
from hadoop.kernels.visits import NO_TIME, weights_with_finishing

HISTORY_LENGTH = 300


class History:
    """What one reader did, from their visits, latest first. The latest count for more."""

    def __init__(self, visits: Block, left_out: Collection[int] = ()) -> None:
        """The posts that are `left_out` steer nothing, but still count as touched."""
        self.touched, self.left_out = visits["post"], left_out
        if left_out:
            visits = take_rows(visits, ~np.isin(visits["post"], list(left_out)))
        latest = np.lexsort((-visits["post"], -visits["time"]))[:HISTORY_LENGTH]
        self.posts, self.kinds = visits["post"][latest], visits["kind"][latest]
        self.times = visits["time"][latest]
        is_dated = self.times != NO_TIME
        recency = 1 + is_dated / (1 + np.arange(len(latest)))
        self.weights = weights_with_finishing(visits)[latest] * recency
        self._plain_weights = visits["weight"][latest] * recency

    def without_finishing(self) -> "History":
        """For `als`, to which a view is a view."""
        plain = copy(self)
        plain.weights = self._plain_weights
        return plain
