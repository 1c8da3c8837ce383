"""Each year's share of phones by operating system, model and carrier.

mapper:  a shard (.npz) -> (dimension, its years, values and counts)
reducer: dimension -> [year, dimension, value] -> {"count": records, "share": of the year's}

A shard has a `year` for each record and, for each dimension, a position in `<dimension>_names`.
"""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np

from hadoop.base import BlockJob
from hadoop.blocks import Block

DIMENSIONS = ("os", "model", "carrier")


class PhoneShare(BlockJob):
    def mapper_raw(self, path: str, uri: str) -> Iterator[tuple[str, Block]]:
        with np.load(path) as shard:
            years = shard["year"]
            first_year = int(years.min())
            offsets = years.astype(np.int64) - first_year
            for dimension in DIMENSIONS:
                names = shard[f"{dimension}_names"]
                counts = np.bincount(offsets * len(names) + shard[dimension])
                found = np.flatnonzero(counts)
                year, name = np.divmod(found, len(names))
                block = {"year": year + first_year, "value": names[name], "count": counts[found]}
                yield dimension, block

    def reducer(self, dimension: str, blocks: Iterator[Block]) -> Iterator[tuple[Any, Any]]:
        counts: Counter[tuple[int, str]] = Counter()
        for block in blocks:
            columns = (block[name].tolist() for name in ("year", "value", "count"))
            for year, value, count in zip(*columns, strict=True):
                counts[year, value] += count
        totals: Counter[int] = Counter()
        for (year, _), count in counts.items():
            totals[year] += count
        for (year, value), count in sorted(_under_usual_spelling(counts).items()):
            yield [year, dimension, value], {"count": count, "share": count / totals[year]}


def _under_usual_spelling(counts: Counter[tuple[int, str]]) -> Counter[tuple[int, str]]:
    """HUAWEI and HuaWei are one model, with one name in every year."""
    uses: Counter[str] = Counter()
    for (_, value), count in counts.items():
        uses[value] += count
    usual = {value.casefold(): value for value in sorted(uses, key=lambda it: (uses[it], it))}
    merged: Counter[tuple[int, str]] = Counter()
    for (year, value), count in counts.items():
        merged[year, usual[value.casefold()]] += count
    return merged


if __name__ == "__main__":
    PhoneShare.run()
