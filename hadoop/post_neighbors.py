"""Each post's neighbors: the posts that the same users scored.

mapper:  event block -> (post partition, scored pairs of the users who touch that partition)
reducer: post id -> {"posts": [...], "scores": [users who scored both, ...]}
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from hadoop.base import BlockJob
from hadoop.blocks import Block, join_blocks, take_rows
from hadoop.kernels import item_cf
from hadoop.kernels.sparse import row_lists


class PostNeighbors(BlockJob):
    def configure_args(self) -> None:
        super().configure_args()
        self.add_passthru_arg("--size", type=int, help="one more than the highest post id")
        self.add_passthru_arg("--top", type=int, default=0, help="neighbors kept; 0 keeps all")
        self.add_passthru_arg("--cap", type=int, default=0, help="posts a user; 0 takes all")

    def mapper(self, _: Any, events: Block) -> Iterator[tuple[int, Block]]:
        pairs = item_cf.scored_pairs(events, self.options.size, self.options.cap)
        partition_of_pair = pairs["post"] % self.options.partitions
        for partition in np.unique(partition_of_pair).tolist():
            users = pairs["user"][partition_of_pair == partition]
            yield partition, take_rows(pairs, np.isin(pairs["user"], users))

    def reducer(self, partition: int, blocks: Iterator[Block]) -> Iterator[tuple[int, Any]]:
        options = self.options
        pairs = join_blocks(blocks)
        _, by_user = item_cf.user_rows(pairs, np.ones(1), options.size)
        posts = np.arange(partition, options.size, options.partitions)
        slices = item_cf.neighbors(by_user.T.tocsr(), by_user, posts, options.top, options.threads)
        for ids, rows in slices:
            yield from row_lists(ids, rows)


if __name__ == "__main__":
    PostNeighbors.run()
