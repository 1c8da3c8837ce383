"""Each user's best untouched posts, from the neighbors that are shipped to every mapper.

mapper: event block -> user id -> {"posts": [...], "scores": [...]}
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from hadoop.base import BlockJob
from hadoop.blocks import Block
from hadoop.kernels import item_cf
from hadoop.kernels.sparse import TopProduct, matrix_of_lists, row_lists
from hadoop.parts import read_parts


class UserLists(BlockJob):
    def configure_args(self) -> None:
        super().configure_args()
        self.add_passthru_arg("--size", type=int, help="one more than the highest post id")
        self.add_passthru_arg("--top", type=int, default=0, help="posts kept; 0 keeps all")
        self.add_passthru_arg("--neighbors", help="folder of the part files of PostNeighbors")

    def mapper_init(self) -> None:
        neighbors = matrix_of_lists(read_parts(Path(self.options.neighbors)), self.options.size)
        self.by_neighbors = TopProduct(neighbors, self.options.threads)

    def mapper(self, _: Any, events: Block) -> Iterator[tuple[int, Any]]:
        options = self.options
        users, rows = item_cf.best_posts(events, self.by_neighbors, options.size, options.top)
        yield from row_lists(users, rows)


if __name__ == "__main__":
    UserLists.run()
