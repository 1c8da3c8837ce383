"""What readers' votes between two rankings prove, however often one looks.

The interval is Robbins' beta-binomial confidence sequence: the shares that a mixture of all
shares has not beaten by 20 to 1. By Ville's inequality, the chance that the true share is ever
left out, at any number of votes, is at most 5%.
"""

from collections.abc import Callable
from math import lgamma, log
from typing import NamedTuple

from hadoop.ranking.picks import FIRST, SECOND

_RISK = 0.05
# The mixture is Beta(5, 5), which suits the modest leads that good rankers have over each other.
_PRIOR = 5


class Verdict(NamedTuple):
    # Bounds of the share of readers who prefer the first.
    low: float
    high: float
    winner: int | None


def vote_of(first_reads: int, second_reads: int) -> int | None:
    """A reader has one, however much they read. With a tie they have none yet."""
    if first_reads == second_reads:
        return None
    return FIRST if first_reads > second_reads else SECOND


def winner_of(first: int, second: int) -> int | None:
    """Given the votes of each."""
    return vote_of(first, second) if _is_refuted(0.5, first, second) else None


def verdict_of(first: int, second: int) -> Verdict:
    def is_refuted(share: float) -> bool:
        return _is_refuted(share, first, second)

    seen = first / max(first + second, 1)
    low = _edge(seen, 0, is_refuted) if first else 0
    high = _edge(seen, 1, is_refuted) if second else 1
    return Verdict(low, high, winner_of(first, second))


def _is_refuted(share: float, first: int, second: int) -> bool:
    mixture = _log_beta(_PRIOR + first, _PRIOR + second) - _log_beta(_PRIOR, _PRIOR)
    return mixture - first * log(share) - second * log(1 - share) >= -log(_RISK)


def _log_beta(a: float, b: float) -> float:
    return lgamma(a) + lgamma(b) - lgamma(a + b)


def _edge(inside: float, outside: float, is_refuted: Callable[[float], bool]) -> float:
    for _ in range(30):
        middle = (inside + outside) / 2
        inside, outside = (inside, middle) if is_refuted(middle) else (middle, outside)
    return outside
