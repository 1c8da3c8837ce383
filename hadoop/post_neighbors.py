"""Each post's neighbors: the posts that the same users chose.

The method is a plain count (item-cf), RP3beta, or the surplus over chance (co-readers).

mapper:  event block -> (post partition, the rows of the users who touch that partition)
reducer: post id -> {"posts": [...], "scores": [...]}
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from hadoop.base import BlockJob
from hadoop.blocks import Block, join_blocks, take_rows
from hadoop.kernels import co_readers, item_cf, rp3
from hadoop.kernels.sparse import row_lists
from hadoop.kernels.visits import visits_of


class PostNeighbors(BlockJob):
    def configure_args(self) -> None:
        super().configure_args()
        self.add_passthru_arg(
            "--method", choices=["item-cf", "rp3", "co-readers"], default="item-cf"
        )
        self.add_passthru_arg("--size", type=int, help="one more than the highest post id")
        self.add_passthru_arg("--top", type=int, default=0, help="neighbors kept; 0 keeps all")
        self.add_passthru_arg("--cap", type=int, default=0, help="posts a user; 0 takes all")

    def mapper(self, _: Any, events: Block) -> Iterator[tuple[int, Block]]:
        options = self.options
        if options.method == "item-cf":
            rows, totals = item_cf.scored_pairs(events, options.size, options.cap), {}
        else:
            rows = rp3.steps(visits_of(events), options.cap)
            # Every partition needs the sums of readers whom it never meets.
            totals = {
                "totals": rp3.post_totals(rows, options.size),
                "pairs": np.array(co_readers.pairs_of(rows)),
            }
        for partition in range(options.partitions):
            users = rows["user"][rows["post"] % options.partitions == partition]
            yield partition, take_rows(rows, np.isin(rows["user"], users)) | totals

    def reducer(self, partition: int, blocks: Iterator[Block]) -> Iterator[tuple[int, Any]]:
        size, top, threads = self.options.size, self.options.top, self.options.threads
        totals, pairs, kept = np.zeros(size), 0.0, []
        for block in blocks:
            totals += block.pop("totals", 0)
            pairs += float(block.pop("pairs", 0))
            kept.append(block)
        rows, posts = join_blocks(kept), np.arange(partition, size, self.options.partitions)
        del kept
        if self.options.method == "rp3":
            slices = rp3.walk_neighbors(rows, totals, posts, top, threads)
        elif self.options.method == "co-readers":
            slices = co_readers.beyond_chance(rows, totals, pairs, posts, top, threads)
        else:
            slices = item_cf.co_occurrences(rows, size, posts, top, threads)
        for ids, found in slices:
            yield from row_lists(ids, found)


if __name__ == "__main__":
    PostNeighbors.run()
