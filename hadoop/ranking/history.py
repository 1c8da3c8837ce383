import numpy as np

from hadoop.blocks import Block
from hadoop.kernels.visits import NO_TIME, WEIGHT_OF_KIND

HISTORY_LENGTH = 300


class History:
    """What one reader did, from their visits, latest first. The latest count for more."""

    def __init__(self, visits: Block) -> None:
        latest = np.lexsort((-visits["post"], -visits["time"]))[:HISTORY_LENGTH]
        self.touched = visits["post"]
        self.posts, self.kinds = visits["post"][latest], visits["kind"][latest]
        is_dated = visits["time"][latest] != NO_TIME
        self.weights = WEIGHT_OF_KIND[self.kinds] * (1 + is_dated / (1 + np.arange(len(latest))))
