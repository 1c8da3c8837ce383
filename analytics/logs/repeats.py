"""Which of a log's lines were imported before.

Identical lines are separate hits, also in different files, so a known line alone proves nothing.
It is a repeat within a stretch of known lines, or at the start of a log that began the same way.
"""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from analytics.models import LogImport, Shard
from hadoop.kernels.tally import starts

STRETCH = 4


class RepeatFinder:
    """Takes one file's chunks in order, and keeps what it must remember in `scratch`."""

    def __init__(self, scratch: Path) -> None:
        self._scratch = scratch
        self._matched: list[tuple[int, int, Path]] = []
        self._is_first = True

    def repeats(self, fingerprints: np.ndarray, times: np.ndarray, is_last: bool) -> np.ndarray:
        is_known = self._known(fingerprints, int(times.min()), int(times.max()))
        # A stretch that touches another chunk is taken to go on there.
        continues = (
            not self._is_first
            or is_known.all()
            or LogImport.objects.filter(opening=int(fingerprints[0])).exists()
        )
        self._is_first = False
        padded = np.concatenate([[continues] * STRETCH, is_known, [not is_last] * STRETCH])
        lengths = np.diff(np.flatnonzero(starts(padded)), append=len(padded))
        return is_known & (np.repeat(lengths, lengths) >= STRETCH)[STRETCH:-STRETCH]

    def _known(self, fingerprints: np.ndarray, first: int, last: int) -> np.ndarray:
        """The nth copy of a line in this file is known if n copies are stored."""
        order = np.argsort(fingerprints, kind="stable")
        keys = fingerprints[order]
        shards = Shard.objects.filter(first_time__lte=last, last_time__gte=first)
        stored = _copies(keys, (shard.fingerprints_path for shard in shards))
        is_known = np.zeros(len(keys), bool)
        if stored.any():
            earlier = (path for start, end, path in self._matched if start <= last and end >= first)
            position = _copies(keys, earlier) + np.arange(len(keys)) - np.searchsorted(keys, keys)
            is_known[order] = position < stored
            np.save(path := self._scratch / f"matched-{len(self._matched)}.npy", keys[stored > 0])
            self._matched.append((first, last, path))
        return is_known


def _copies(keys: np.ndarray, files: Iterable[Path]) -> np.ndarray:
    copies = np.zeros(len(keys), np.int64)
    for path in files:
        theirs = np.load(path, mmap_mode="r")
        copies += np.searchsorted(theirs, keys, "right") - np.searchsorted(theirs, keys)
    return copies
