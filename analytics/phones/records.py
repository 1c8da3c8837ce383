"""Phone records as columns of small integers, which is also how a shard holds them."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from hadoop.blocks import Block, join_blocks, take_rows


def fingerprints_path(shard: Path) -> Path:
    """The shard's fingerprints, sorted."""
    return shard.with_suffix(".npy")


@dataclass(frozen=True)
class Records:
    # `year`; `prefix` and `ending`, a number's first three and last two digits; `fingerprint`;
    # and `os`, `model` and `carrier`, which are positions in `names`.
    columns: Block
    names: dict[str, list[str]]

    def __len__(self) -> int:
        return len(self.columns["year"])

    def where(self, rows: np.ndarray) -> "Records":
        return self if rows.all() else Records(take_rows(self.columns, rows), self.names)

    def used_names(self, dimension: str) -> set[str]:
        used = np.flatnonzero(np.bincount(self.columns[dimension]))
        return {self.names[dimension][position] for position in used}

    def save(self, shard: Path, scratch: Path) -> None:
        """`scratch` gets the fingerprints in the records' order, which only `load` needs."""
        columns = dict(self.columns)
        np.save(scratch, fingerprints := columns.pop("fingerprint"))
        np.save(fingerprints_path(shard), np.sort(fingerprints))
        names = {f"{name}_names": np.array(values) for name, values in self.names.items()}
        np.savez(shard, allow_pickle=False, **columns, **names)

    @classmethod
    def load(cls, shard: Path, scratch: Path) -> "Records":
        with np.load(shard) as arrays:
            columns = dict(arrays) | {"fingerprint": np.load(scratch)}
        tables = [name for name in columns if name.endswith("_names")]
        names = {name.removesuffix("_names"): columns.pop(name).tolist() for name in tables}
        return cls(columns, names)


def joined(parts: Sequence[Records]) -> Records:
    """With one list of names for each dimension, free of those that only bad lines had."""
    blocks, names = [dict(part.columns) for part in parts], {}
    for dimension in parts[0].names:
        names[dimension] = sorted(set().union(*(part.used_names(dimension) for part in parts)))
        positions = {name: position for position, name in enumerate(names[dimension])}
        kind = np.min_scalar_type(len(positions))
        for part, block in zip(parts, blocks, strict=True):
            moved = np.array([positions.get(name, 0) for name in part.names[dimension]], kind)
            block[dimension] = moved.take(block[dimension])
    return Records(join_blocks(blocks), names)
