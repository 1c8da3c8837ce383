"""Impressions and clicks per slot."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import date, timedelta
from typing import Any

from django.db import transaction
from django.db.models import F, Sum
from django.utils import timezone

from recommend.gathering import Gatherer
from recommend.models import SlotTally


def count(column: str, slots: Iterable[tuple[str, int]]) -> None:
    """Add one to `impressions` or `clicks` of each place and slot."""
    today = timezone.localdate()
    gathered.add((today, place, column, slot) for place, slot in slots)


def _store(notes: list[tuple[date, str, str, int]]) -> None:
    counts, alike = Counter(notes), defaultdict(list)
    for (day, place, column, slot), amount in sorted(counts.items()):
        alike[day, place, column, amount].append(slot)
    rows = [SlotTally(day=day, place=place, slot=slot) for day, place, _, slot in sorted(counts)]
    SlotTally.objects.bulk_create(rows, ignore_conflicts=True)
    # A transaction each: two processes' batches could lock the same rows in opposite orders.
    for (day, place, column, amount), slots in alike.items():
        with transaction.atomic():
            tallies = SlotTally.objects.filter(day=day, place=place, slot__in=slots)
            tallies.update(**{column: F(column) + amount})


gathered = Gatherer(_store)


def totals(days: int) -> list[dict[str, Any]]:
    gathered.store()
    recent = SlotTally.objects.filter(day__gt=timezone.localdate() - timedelta(days=days))
    sums = recent.values_list("place", "slot").annotate(Sum("impressions"), Sum("clicks"))
    return [
        {"place": place, "slot": slot, "impressions": int(shown), "clicks": int(clicks)}
        for place, slot, shown, clicks in sums.order_by("place", "slot")
    ]
