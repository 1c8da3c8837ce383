"""How many readers came to each post, and how lately.

mapper:  event block -> (post partition, sums by post)
reducer: post id -> {"readers": count, "passers": count, "since": Unix time,
                     "heat": [log of the decayed count, for each half-life]}
"""

from collections.abc import Iterator
from functools import reduce
from typing import Any

import numpy as np

from hadoop.base import BlockJob
from hadoop.blocks import Block, join_blocks, take_rows
from hadoop.kernels import trending
from hadoop.kernels.visits import visits_of


class PostTrends(BlockJob):
    def configure_args(self) -> None:
        super().configure_args()
        self.add_passthru_arg("--latest", type=int, help="the Unix time that ages count from")

    def mapper(self, _: Any, events: Block) -> Iterator[tuple[int, Block]]:
        sums = trending.heat_of(visits_of(events), self.options.latest)
        for partition in range(self.options.partitions):
            yield partition, take_rows(sums, sums["post"] % self.options.partitions == partition)

    def reducer(self, _: int, blocks: Iterator[Block]) -> Iterator[tuple[int, Any]]:
        # A block at a time, so that memory follows the posts and not the events.
        sums = reduce(lambda total, block: trending.summed(join_blocks([total, block])), blocks)
        sums["heat"] = sums["heat"].round(6).astype(np.float32)
        for row, post in enumerate(sums.pop("post").tolist()):
            yield post, {name: column[row] for name, column in sums.items()}


if __name__ == "__main__":
    PostTrends.run()
