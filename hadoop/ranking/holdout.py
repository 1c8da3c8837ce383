"""Hiding some of a site's events, so that a ranking can be scored against them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from hadoop.blocks import Block, take_rows
from hadoop.kernels.visits import DAY, NO_TIME, VIEW, WRITTEN, by_readers, pairs_of, visits_of

TOP = 10
_DISCOUNTS = 1 / np.log2(np.arange(TOP) + 2)


@dataclass(frozen=True)
class Fold:
    """Past events, and the later visits that could have been foreseen from them."""

    events: Block
    past: Block
    hidden: Block

    @classmethod
    def of(cls, events: Block, later: Block) -> "Fold":
        past, hidden = visits_of(events), by_readers(visits_of(later))
        foreseeable = (
            np.isin(hidden["user"], past["user"])
            & np.isin(hidden["post"], past["post"])
            & ~np.isin(pairs_of(hidden), pairs_of(past))
        )
        return cls(events, past, take_rows(hidden, foreseeable))

    def users(self, *, who_liked: bool = False) -> np.ndarray:
        return np.unique(self.hidden["user"][self.hidden["kind"] > (VIEW if who_liked else 0)])


def rows_of(visits: Block, user: int) -> Block:
    start, end = np.searchsorted(visits["user"], np.array([user, user + 1], visits["user"].dtype))
    return {name: column[start:end] for name, column in visits.items()}


def before(events: Block, day: int | None) -> Block:
    return events if day is None else take_rows(events, events["time"] < day * DAY)


def daily_fold(events: Block, day: int) -> Fold:
    """`day` counts UTC days from 1970."""
    days = events["time"] // DAY
    return Fold.of(take_rows(events, days < day), take_rows(events, days == day))


def days_with_events(events: Block) -> Iterator[int]:
    """Latest first."""
    is_read = (events["time"] != NO_TIME) & (events["kind"] != WRITTEN)
    return iter(np.unique(events["time"][is_read] // DAY)[::-1].tolist())


def is_dated(events: Block) -> bool:
    times = events["time"][events["kind"] != WRITTEN]
    return 2 * int(np.count_nonzero(times != NO_TIME)) > len(times)


def random_fold(events: Block, share: float) -> Fold:
    """Hides whole visits. Times are dropped, as the past would then hold the future."""
    events = events | {"time": np.full(len(events["time"]), NO_TIME)}
    pairs, pair = np.unique(pairs_of(events), return_inverse=True)
    hide = (np.random.default_rng(len(pairs)).random(len(pairs)) < share)[pair]
    return Fold.of(take_rows(events, ~hide), take_rows(events, hide))


class Scorecard:
    """Recall and NDCG at 10, averaged over cases, and the posts that were ever offered."""

    def __init__(self) -> None:
        self.cases, self._recall, self._ndcg = 0, 0.0, 0.0
        self.offered: set[int] = set()

    def add(self, ranking: Sequence[int], wanted: np.ndarray) -> None:
        hits = np.isin(ranking[:TOP], wanted)
        self.cases += 1
        self._recall += float(hits.sum() / len(wanted))
        self._ndcg += float(hits @ _DISCOUNTS[: len(hits)] / _DISCOUNTS[: len(wanted)].sum())
        self.offered.update(ranking[:TOP])

    @property
    def recall(self) -> float:
        return self._recall / max(self.cases, 1)

    @property
    def ndcg(self) -> float:
        return self._ndcg / max(self.cases, 1)
