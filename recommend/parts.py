"""The parts that algorithms are made of. A run builds those that are due and keeps the rest."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from blogrec.core.models import Run

JOB = "recommend"
# In the order they are built: tuning reads the content neighbors, and ALS the tuning.
# "More like this" takes `content` and `co-readers`, except under item-cf.
PARTS_OF = {
    "default": ("content", "tuning", "factors", "rp3", "co-readers", "trends"),
    "item-cf": ("item-cf",),
    "als": ("content", "factors", "co-readers"),
    "trending": ("content", "co-readers", "trends"),
}
# Raised when parts come to be computed differently. Older ones serve until the next run.
VERSION = 4


@dataclass(frozen=True)
class Part:
    # The run that built it, under whose id its rows and files are stored.
    run: int
    built_at: float
    # A digest of its input and options, and how many events or posts that was.
    source: str
    amount: int
    version: int = 1
    # Of `content`: the `vectors.Stamp` of the meanings that went into it.
    meanings: Sequence[Any] = ()
    # Of `trends`: the ids of the last account's and guest's event that it counts.
    last_events: Sequence[int] = ()


def parts_of(run: Run | None) -> dict[str, Part]:
    stored = run.details.get("parts", {}) if run else {}
    return {name: Part(**fields) for name, fields in stored.items()}


def parts_in_use(run: Run) -> Sequence[str]:
    """Those that the run kept current: its algorithm's, and any that an experiment needed."""
    return run.details.get("in_use") or PARTS_OF[run.details["algorithm"]]
