"""Which of a log's records were imported before, in whatever file and order.

Identical lines in one file are separate records: the nth copy is a repeat if n are stored.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from analytics.phones.records import fingerprints_path

# Stored fingerprints are compared a range of values at a time, which keeps memory flat.
KEYS_AT_ONCE = 4_000_000


def find_repeats(new: Sequence[Path], stored: Sequence[Path]) -> Iterator[np.ndarray]:
    """For each new shard, whether each of its sorted fingerprints is a repeat."""
    total = sum(len(np.load(fingerprints_path(shard), mmap_mode="r")) for shard in stored)
    ranges = total // KEYS_AT_ONCE + 1
    for number in range(ranges):
        bounds = 2**64 * number // ranges, 2**64 * (number + 1) // ranges - 1
        known = np.concatenate([_within(shard, *bounds) for shard in stored])
        known.sort()
        # How many copies of each key have been matched, kept at its first place.
        matched = np.zeros(len(known) + 1, np.int64)
        for shard in new:
            keys = _within(shard, *bounds)
            first = np.searchsorted(known, keys)
            copy = matched[first] + np.arange(len(keys)) - np.searchsorted(keys, keys)
            is_repeat = first + copy < np.searchsorted(known, keys, "right")
            np.add.at(matched, first[is_repeat], 1)
            with shard.with_suffix(".repeats").open("ab") as file:
                is_repeat.tofile(file)
    return (np.fromfile(shard.with_suffix(".repeats"), bool) for shard in new)


def _within(shard: Path, lowest: int, highest: int) -> np.ndarray:
    keys = np.load(fingerprints_path(shard), mmap_mode="r")
    start, end = (
        keys.searchsorted(np.uint64(lowest)),
        keys.searchsorted(np.uint64(highest), "right"),
    )
    return np.array(keys[start:end])
