"""People each user may know: those who aren't their friends but share some, best first.

mapper:  link block -> (user partition, the friend lists that name someone of that partition)
reducer: user id -> {"people": [...], "common": [friends in common with each]}
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from hadoop.base import BlockJob
from hadoop.blocks import Block, join_blocks, take_rows
from hadoop.kernels import friends


class CommonFriends(BlockJob):
    def configure_args(self) -> None:
        super().configure_args()
        self.add_passthru_arg("--size", type=int, help="one more than the highest user id")
        self.add_passthru_arg("--top", type=int, help="people kept for a user")
        self.add_passthru_arg("--cap", type=int, default=0, help="friends one person introduces")

    def mapper(self, _: Any, links: Block) -> Iterator[tuple[int, Block]]:
        # Every partition needs these facts about people whose lists it never gets.
        people = friends.people_of(links)
        for partition in range(self.options.partitions):
            rows = friends.rows_for_partition(links, partition, self.options.partitions)
            yield partition, take_rows(links, rows) | people

    def reducer(self, partition: int, blocks: Iterator[Block]) -> Iterator[tuple[int, Any]]:
        options = self.options
        introductions = friends.Introductions(join_blocks(blocks), options.size, options.cap)
        users = np.arange(partition, options.size, options.partitions)
        yield from introductions.best(users, options.top, options.threads)


if __name__ == "__main__":
    CommonFriends.run()
