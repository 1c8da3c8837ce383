"""A tally: all that a day's figures need from its hits. Tallies merge exactly, in any order."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
import orjson

from hadoop.blocks import Block
from hadoop.traffic_terms import MOST_HOURS, SESSION_IDLE, SLOT

# An access log names no sessions; they are told apart by idle time.
UNNAMED = 0
_IDENTITY = ["visitor", "session", "address", "device"]
# The first and last of one visitor's views within one slot.
VISIT = np.dtype([*((name, "<i8") for name in [*_IDENTITY, "first", "last"]), ("hour", "u1")])
SUMS = ("pv", "hits", "bot_hits")

Counts = dict[str, Counter[str]]


@dataclass
class Tally:
    # A row for each of SUMS, a column for each hour.
    sums: np.ndarray = field(default_factory=lambda: np.zeros((len(SUMS), MOST_HOURS), np.int64))
    # Dimension -> value -> views, or hits for the dimension "bot".
    counts: Counts = field(default_factory=lambda: defaultdict(Counter))
    visits: np.ndarray = field(default_factory=lambda: np.empty(0, VISIT))

    def to_block(self) -> Block:
        counts = np.frombuffer(pack_counts(self.counts), np.uint8)
        return {"sums": self.sums, "counts": counts, "visits": self.visits}

    @classmethod
    def from_block(cls, block: Block) -> "Tally":
        return cls(block["sums"], unpack_counts(block["counts"].tobytes()), block["visits"])

    def hours(self) -> dict[str, list[int]]:
        """The metrics that need no other day, for each hour."""
        visits, hours = self.visits, self.visits["hour"]
        return dict(zip(SUMS, self.sums.tolist(), strict=True)) | {
            "uv": _by_hour(_hours_of_distinct(visits["visitor"], hours)),
            "vv": _by_hour(_hours_of_sessions(visits, hours)),
        }

    def totals(self) -> dict[str, int]:
        sums = dict(zip(SUMS, self.sums.sum(axis=1).tolist(), strict=True))
        return sums | {"uv": count_visitors(self.visits), "vv": count_sessions(self.visits)}


def merged(tallies: Iterable[Tally]) -> Tally:
    total, visits = Tally(), [np.empty(0, VISIT)]
    for tally in tallies:
        total.sums += tally.sums
        for dimension, counts in tally.counts.items():
            total.counts[dimension].update(counts)
        visits.append(tally.visits)
    total.visits = _one_a_slot(np.concatenate(visits))
    return total


def _one_a_slot(visits: np.ndarray) -> np.ndarray:
    if not len(visits):
        return visits
    visits = visits[np.lexsort([visits[name] for name in ["hour", "first", *_IDENTITY[::-1]]])]
    is_first = starts(visits["first"] // SLOT, *(visits[name] for name in _IDENTITY))
    kept = visits[is_first]
    kept["last"] = np.maximum.reduceat(visits["last"], np.flatnonzero(is_first))
    return kept


def starts(*columns: np.ndarray) -> np.ndarray:
    """Whether each of the sorted rows differs from the one before."""
    differs = np.zeros(len(columns[0]), bool)
    differs[:1] = True
    for column in columns:
        differs[1:] |= column[1:] != column[:-1]
    return differs


def distinct(keys: np.ndarray) -> np.ndarray:
    """Like np.unique, whose hash table is several times slower than a sort for these keys."""
    keys = np.sort(keys)
    return keys[starts(keys)]


def count_visitors(visits: np.ndarray) -> int:
    return len(distinct(visits["visitor"]))


def count_sessions(visits: np.ndarray) -> int:
    return len(_hours_of_sessions(visits, np.zeros(len(visits), np.uint8)))


def _hours_of_sessions(visits: np.ndarray, hours: np.ndarray) -> np.ndarray:
    """Each hour, as many times as it has sessions."""
    is_named = visits["session"] != UNNAMED
    rows = np.flatnonzero(~is_named)
    rows = rows[np.lexsort([visits["first"][rows], visits["visitor"][rows], hours[rows]])]
    begins = starts(hours[rows], visits["visitor"][rows])
    begins[1:] |= visits["first"][rows[1:]] - visits["last"][rows[:-1]] > SESSION_IDLE
    named = _hours_of_distinct(visits["session"][is_named], hours[is_named])
    return np.concatenate([named, hours[rows[begins]]])


def _hours_of_distinct(keys: np.ndarray, hours: np.ndarray) -> np.ndarray:
    order = np.argsort(keys)
    order = order[np.argsort(hours[order], kind="stable")]
    return hours[order[starts(hours[order], keys[order])]]


def _by_hour(hours: np.ndarray) -> list[int]:
    return np.bincount(hours, minlength=MOST_HOURS).tolist()


def pack_counts(counts: Counts) -> bytes:
    return zlib.compress(orjson.dumps(counts, option=orjson.OPT_SORT_KEYS), 1)


def unpack_counts(packed: bytes) -> Counts:
    found = orjson.loads(zlib.decompress(packed))
    return defaultdict(Counter, {name: Counter(counts) for name, counts in found.items()})


def pack_visits(visits: np.ndarray) -> bytes:
    return zlib.compress(visits.tobytes(), 1)


def unpack_visits(packed: bytes) -> np.ndarray:
    return np.frombuffer(zlib.decompress(packed), VISIT)
