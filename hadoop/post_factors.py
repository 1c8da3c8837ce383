"""ALS, trained in one task.

mapper:  event block -> (0, capped visits)
reducer: post id -> [factor, ...]
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from hadoop.base import BlockJob
from hadoop.blocks import Block, join_blocks
from hadoop.kernels import als
from hadoop.kernels.visits import capped, linking, visits_of
from hadoop.parts import read_parts


class PostFactors(BlockJob):
    def configure_args(self) -> None:
        super().configure_args()
        self.add_passthru_arg("--cap", type=int, default=0, help="posts a user; 0 takes all")
        self.add_passthru_arg("--settings", help="the numbers of AlsSettings, between commas")
        self.add_passthru_arg("--tuning", help="part files of BlendTuning, which override those")

    def mapper(self, _: Any, events: Block) -> Iterator[tuple[int, Block]]:
        visits = capped(linking(visits_of(events)), self.options.cap)
        yield 0, {name: visits[name] for name in ("user", "post", "weight")}

    def reducer(self, _: int, blocks: Iterator[Block]) -> Iterator[tuple[int, Any]]:
        settings = als.AlsSettings(*map(int, self.options.settings.split(",")))
        if self.options.tuning:
            settings = als.AlsSettings(**dict(read_parts(Path(self.options.tuning)))["als"])
        factors = als.train(join_blocks(blocks), settings, self.options.threads)
        yield from zip(factors["post"].tolist(), factors["vector"], strict=True)


if __name__ == "__main__":
    PostFactors.run()
