"""Counting visitors and sessions over many days, in memory for the distinct ones only."""

import numpy as np

from hadoop.kernels.tally import UNNAMED, VISIT, count_sessions, distinct
from hadoop.traffic_terms import SESSION_IDLE, SLOT


class KeySet:
    def __init__(self) -> None:
        self._parts = [np.empty(0, np.int64)]
        self._waiting = 0

    def add(self, keys: np.ndarray) -> None:
        self._parts.append(distinct(keys))
        self._waiting += len(self._parts[-1])
        if self._waiting > max(len(self._parts[0]), 2**20):
            self._compact()

    def _compact(self) -> None:
        self._parts, self._waiting = [distinct(np.concatenate(self._parts))], 0

    def __len__(self) -> int:
        self._compact()
        return len(self._parts[0])


class Audience:
    """Takes the visits of days in order of date. A session that passes midnight counts once."""

    def __init__(self) -> None:
        self._visitors, self._named = KeySet(), KeySet()
        self._unnamed = 0
        self._still_open = np.empty(0, VISIT)

    def add(self, visits: np.ndarray, sessions: int) -> None:
        """`sessions` is the day's own count of them."""
        self._visitors.add(visits["visitor"])
        is_named = visits["session"] != UNNAMED
        named = distinct(visits["session"][is_named])
        self._named.add(named)
        if is_named.all():
            return
        first, last = visits["first"], visits["last"]
        early = visits[~is_named & (first <= first.min() + SESSION_IDLE + SLOT)]
        together = count_sessions(np.concatenate([self._still_open, early]))
        continued = count_sessions(self._still_open) + count_sessions(early) - together
        self._unnamed += sessions - len(named) - continued
        self._still_open = visits[~is_named & (last >= last.max() - SESSION_IDLE - SLOT)]

    def totals(self) -> dict[str, int]:
        return {"uv": len(self._visitors), "vv": len(self._named) + self._unnamed}
