"""The first pass over all posts: one bit for each number of each passage's vector.

A million passages take 48 MB so. The index job writes them to a file that processes map, and
each process adds the posts embedded since. This only proposes posts, for their vectors to decide.
"""

import threading
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from blogrec.core.registry import Workspace
from blogrec.meaning import vectors
from blogrec.meaning.vectors import Passages, Stamp
from hadoop.text.terms import run_starts
from search.models import JOB_NAME, Index
from search.reader import Built

# A query's small numbers say little, so only its largest are compared. The count fits a byte.
_COMPARED_SHARE, _MOST_COMPARED = 0.55, 254
# Passages compared in one go, so that the work stays in the processor's cache.
_CHUNK = 2**15
# A process that is further behind catches up over several searches.
_POSTS_READ_AT_ONCE = 2000


class _Table(NamedTuple):
    # A column for each passage: its post's id, and then its bits.
    columns: np.ndarray
    posts: np.ndarray
    starts: np.ndarray

    @classmethod
    def of(cls, columns: np.ndarray) -> "_Table":
        starts = run_starts(columns[0])
        return cls(columns, columns[0, starts].astype(np.intp), starts)

    def differences(self, signs: np.ndarray, compared: np.ndarray) -> np.ndarray:
        """For each post, the fewest bits in which one of its passages differs."""
        counts = np.zeros(self.columns.shape[1], np.uint8)
        for start in range(0, len(counts), _CHUNK):
            chunk = slice(start, start + _CHUNK)
            for bits, wanted, mask in zip(self.columns[1:, chunk], signs, compared, strict=True):
                differing = bits ^ wanted
                differing &= mask
                counts[chunk] += np.bitwise_count(differing)
        return np.minimum.reduceat(counts, self.starts)


def _packed(flags: np.ndarray) -> np.ndarray:
    """Rows of booleans as rows of uint64."""
    packed = np.packbits(flags, axis=1)
    return np.pad(packed, [(0, 0), (0, -packed.shape[1] % 8)]).view(np.uint64)


def _columns(blocks: Iterable[Passages]) -> list[np.ndarray]:
    return [np.vstack([b.posts.astype(np.uint64), _packed(b.rows > 0).T]) for b in blocks]


def _path(index: Index, version: str, last_row: object) -> Path:
    # With the token, since a restored database can repeat a run's id.
    name = f"signs-{index.token}-{version}-{last_row}.npy"
    return Workspace.of(JOB_NAME, index.run).root / name


def write(index: Index) -> None:
    stamp = vectors.stamp()
    if (columns := _columns(vectors.passages())) and vectors.stamp().version == stamp.version:
        np.save(_path(index, *stamp), np.ascontiguousarray(np.hstack(columns)))


class Signs:
    def __init__(self, index: Index, version: str) -> None:
        self._stamp, self._lock = Stamp(version), threading.Lock()
        self._stored: _Table | None = None
        self._recent: _Table | None = None
        self._unread: set[int] = set()
        pattern = _path(index, version, "*")
        for path in pattern.parent.glob(pattern.name):
            try:
                self._stored = _Table.of(np.asarray(np.load(path, mmap_mode="r")))
            except (OSError, ValueError, EOFError):
                continue  # The database has it all.
            self._stamp = Stamp(version, int(path.stem.rpartition("-")[2]))

    def __bool__(self) -> bool:
        return bool(self._stored or self._recent)

    def nearness(self, vector: np.ndarray, places: int) -> np.ndarray:
        """A rough figure for every post id under `places`, which is 0 without vectors."""
        sizes = np.abs(vector)
        largest = np.argsort(-sizes)[: min(int(len(vector) * _COMPARED_SHARE), _MOST_COMPARED)]
        is_compared = np.zeros(len(vector), bool)
        is_compared[largest] = True
        signs, compared = _packed(np.array([vector > 0, is_compared]))
        tables = list(filter(None, (self._stored, self._recent)))
        nearness = np.zeros(max(places, *(table.posts.max() + 1 for table in tables)), np.uint8)
        for table in tables:
            nearness[table.posts] = 255 - table.differences(signs, compared)
        return nearness[:places].astype(np.float32)

    def catch_up(self, stamp: Stamp) -> None:
        with self._lock:
            if stamp != self._stamp:
                self._unread.update(vectors.changed_since(self._stamp))
                self._stamp = stamp
            if not (posts := sorted(self._unread)[-_POSTS_READ_AT_ONCE:]):
                return
            columns = _columns(vectors.passages(posts))
            if columns and self._recent:
                earlier = self._recent.columns
                columns.append(earlier[:, ~np.isin(earlier[0], np.array(posts, np.uint64))])
            if columns:
                self._recent = _Table.of(np.ascontiguousarray(np.hstack(columns)))
            self._unread.difference_update(posts)


@lru_cache(maxsize=1)
def _signs(built: Built, version: str) -> Signs:
    return Signs(built.index, version)


def current(built: Built) -> Signs | None:
    """None without a model, or while no post has its vectors."""
    if not (stamp := vectors.stamp()).version:
        return None
    signs = _signs(built, stamp.version)
    signs.catch_up(stamp)
    return signs or None
