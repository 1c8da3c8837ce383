"""Heat is a post's points, halved for every HALF_LIFE of its age.

It is stored as log2(points) + publication time in half-lives. That sorts the same at
every moment, so nothing has to be recomputed as posts grow old.
"""

from datetime import datetime, timedelta
from typing import Any

from django.db.models import F, FloatField, Value
from django.db.models.functions import Log

HALF_LIFE = timedelta(days=7)
# With no time added, heat is the logarithm of a 64-bit count.
MAX_UNDATED = 64


def points(readers: Any, likes: Any, favorites: Any) -> Any:
    return 1 + readers + 3 * likes + 5 * favorites


POINTS = points(F("reader_count"), F("like_count"), F("favorite_count"))
HEAT = Log(Value(2), POINTS, output_field=FloatField()) + F("freshness")
HEAT_AFTER_A_READ = Log(Value(2), POINTS + 1, output_field=FloatField()) + F("freshness")


def freshness(published_at: datetime | None) -> float:
    return published_at.timestamp() / HALF_LIFE.total_seconds() if published_at else 0.0
