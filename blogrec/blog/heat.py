"""Heat is a post's points, halved for every HALF_LIFE of its age.

It is stored as log2(points) + publication time in half-lives. That sorts the same at
every moment, so nothing has to be recomputed as posts grow old.
"""

from collections.abc import Callable, Iterable
from datetime import datetime, timedelta
from typing import Any, Literal

from django.db.models import F, FloatField, Value
from django.db.models.functions import Log
from django.utils import timezone

HALF_LIFE = timedelta(days=7)
# With no time added, heat is the logarithm of a 64-bit count.
MAX_UNDATED = 64
# What is ancient is dated before 1971, and so below all others.
Era = Literal["undated", "dated", "ancient"]


def points(readers: Any, likes: Any, favorites: Any) -> Any:
    return 1 + readers + 3 * likes + 5 * favorites


POINTS = points(F("reader_count"), F("like_count"), F("favorite_count"))
HEAT = Log(Value(2), POINTS, output_field=FloatField()) + F("freshness")
HEAT_AFTER_A_READ = Log(Value(2), POINTS + 1, output_field=FloatField()) + F("freshness")


def freshness(published_at: datetime | None) -> float:
    return published_at.timestamp() / HALF_LIFE.total_seconds() if published_at else 0.0


def hot_order(
    hottest: Callable[[Era, int], Iterable[tuple[Any, ...]]], start: int, stop: int
) -> list[int]:
    """A slice of the ids, given the heat and id of so many of each era's hottest posts."""
    # One of a few numbers, since each is a statement of its own.
    count = 32 if stop <= 32 else 128 if stop <= 128 else 1 << (stop - 1).bit_length()
    # An undated post has no age, so it counts as published this instant.
    now = freshness(timezone.now())
    heats: list[tuple[Any, ...]] = [(value + now, pk) for value, pk in hottest("undated", count)]
    heats += hottest("dated", count)
    if len(heats) < stop:
        heats += hottest("ancient", count)
    return [pk for _, pk in sorted(heats, reverse=True)[start:stop]]
