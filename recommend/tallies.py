"""Impressions and clicks per slot. Gathered in memory, so showing a page writes nothing."""

import logging
import threading
from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import date, timedelta
from typing import Any

from django.conf import settings
from django.db import Error, connection, transaction
from django.db.models import F, Sum
from django.utils import timezone

from blogrec.core.disk import if_there_is_room
from recommend.models import SlotTally

logger = logging.getLogger(__name__)

_lock = threading.Lock()
# (day, place, column, slot) -> count
_gathered: Counter[tuple[date, str, str, int]] = Counter()


def count(column: str, slots: Iterable[tuple[str, int]]) -> None:
    """Add one to `impressions` or `clicks` of each place and slot."""
    today = timezone.localdate()
    with _lock:
        was_empty = not _gathered
        _gathered.update((today, place, column, slot) for place, slot in slots)
        if was_empty and _gathered and settings.RECOMMEND_TALLY_SECONDS:
            threading.Timer(settings.RECOMMEND_TALLY_SECONDS, _store_in_background).start()


def store() -> None:
    with _lock:
        counts = _gathered.copy()
        _gathered.clear()
    if not counts:
        return
    alike = defaultdict(list)
    for (day, place, column, slot), amount in sorted(counts.items()):
        alike[day, place, column, amount].append(slot)
    rows = [SlotTally(day=day, place=place, slot=slot) for day, place, _, slot in sorted(counts)]
    SlotTally.objects.bulk_create(rows, ignore_conflicts=True)
    # A transaction each: two processes' batches could lock the same rows in opposite orders.
    for (day, place, column, amount), slots in alike.items():
        with transaction.atomic():
            tallies = SlotTally.objects.filter(day=day, place=place, slot__in=slots)
            tallies.update(**{column: F(column) + amount})


def totals(days: int) -> list[dict[str, Any]]:
    if_there_is_room(store)()
    recent = SlotTally.objects.filter(day__gt=timezone.localdate() - timedelta(days=days))
    sums = recent.values_list("place", "slot").annotate(Sum("impressions"), Sum("clicks"))
    return [
        {"place": place, "slot": slot, "impressions": int(shown), "clicks": int(clicks)}
        for place, slot, shown, clicks in sums.order_by("place", "slot")
    ]


def _store_in_background() -> None:
    try:
        store()
    except Error as error:
        logger.warning("Impressions and clicks were dropped: %s", error)
    finally:
        connection.close()
