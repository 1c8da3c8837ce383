"""Tunes `default` on the latest events, in one task.

mapper:  event block -> (0, the same)
reducer: "blend", "als", "holdout", "tuned", "cases", "scores" -> what was chosen and measured
         "learned" -> how the learned scorer did; "scorer" -> its weights and trees, if it won
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from hadoop.base import BlockJob
from hadoop.blocks import Block, join_blocks
from hadoop.kernels.als import AlsSettings
from hadoop.kernels.sparse import matrix_of_lists
from hadoop.parts import read_parts
from hadoop.ranking.learning import Learner
from hadoop.ranking.scoring import Blend
from hadoop.ranking.trial import Setup
from hadoop.ranking.tuning import tune


class BlendTuning(BlockJob):
    def configure_args(self) -> None:
        super().configure_args()
        for name in ("size", "top", "item-cf-top", "cap"):
            self.add_passthru_arg(f"--{name}", type=int, help="as given to PostNeighbors")
        self.add_passthru_arg("--content", help="folder of the part files of ContentNeighbors")

    def mapper(self, _: Any, events: Block) -> Iterator[tuple[int, Block]]:
        yield 0, events

    def reducer(self, _: int, blocks: Iterator[Block]) -> Iterator[tuple[str, Any]]:
        options = self.options
        records = read_parts(Path(options.content)) if options.content else iter(())
        content = matrix_of_lists((one for one in records if one[0] >= 0), options.size)
        sizes = options.top, options.item_cf_top, options.cap, options.threads
        setup = Setup(options.size, lambda *_: content, *sizes)
        events = join_blocks(blocks)
        chosen = tune(events, setup)
        yield from chosen.items()
        learner = Learner(events, setup, AlsSettings(**chosen["als"]))
        outcome = learner.learn(Blend(**chosen["blend"]))
        yield "learned", outcome.trial
        yield "scorer", outcome.scorer


if __name__ == "__main__":
    BlendTuning.run()
