"""Each day's traffic, from the hits not yet counted and the earlier tallies of their days.

mapper:  a shard of hits (.parquet), or a file of tallies as blocks -> (date, tally)
reducer: date -> {"totals": {metric: count}, "hours": {metric: [count for each hour]},
                  "counts": {dimension: {value: count}}, "visits": base64 of the packed visits}
"""

import base64
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

import polars as pl

from hadoop.base import BlockJob
from hadoop.blocks import Block, read_blocks
from hadoop.kernels.hits import TALLIED, tallies_of
from hadoop.kernels.tally import Tally, merged, pack_visits


class Traffic(BlockJob):
    def configure_args(self) -> None:
        super().configure_args()
        self.add_passthru_arg("--time-zone", default="UTC", help="where the site's days begin")
        self.add_passthru_arg("--bots", default="", help="keys of marked agents, between commas")

    def mapper_raw(self, path: str, uri: str) -> Iterator[tuple[str, Block]]:
        if uri.endswith(".parquet"):
            hits = pl.read_parquet(path, columns=TALLIED, glob=False)
            bots = {int(key) for key in self.options.bots.split(",") if key}
            for day, tally in tallies_of(hits, ZoneInfo(self.options.time_zone), bots).items():
                yield day.isoformat(), tally.to_block()
        else:
            for block in read_blocks(Path(path)):
                yield str(block.pop("date")), block

    def reducer(self, day: str, blocks: Iterator[Block]) -> Iterator[tuple[str, Any]]:
        tally = merged(map(Tally.from_block, blocks))
        counts = {name: dict(sorted(tally.counts[name].items())) for name in sorted(tally.counts)}
        visits = base64.b64encode(pack_visits(tally.visits)).decode()
        figures = {"totals": tally.totals(), "hours": tally.hours()}
        yield day, figures | {"counts": counts, "visits": visits}


if __name__ == "__main__":
    Traffic.run()
