"""Figures for any period, from the days' results. Only visitors and sessions need numpy."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from itertools import groupby
from typing import Any

from django.db.models import Max, Min, Sum
from django.utils import timezone

from analytics.addresses import is_own_host
from analytics.models import Day, DayChanges, DayTally, Hit, MarkedBot, Shard
from analytics.periods import Period, Unit
from analytics.runs import live_run_id
from blogrec.core.bulk import batches
from hadoop.traffic_terms import HOUR, METRICS, MOST_HOURS, day_start

RIGHT_NOW = timedelta(minutes=5)
DIMENSIONS = ("page", "referrer", "language", "screen", "browser", "os", "brand", "bot")
_DAYS_A_QUERY = 10

Figures = dict[str, int]


@dataclass(frozen=True)
class Series:
    totals: Figures
    # By the day, or the hour, that each begins with. Empty ones are there too.
    buckets: list[tuple[date, Figures]]


def series(period: Period) -> Series:
    from hadoop.kernels.audience import Audience
    from hadoop.kernels.tally import unpack_visits

    run_id = live_run_id()
    rows = Day.objects.served(run_id).filter(date__range=(period.first, period.last))
    days = {row.date: row for row in (rows if period.unit == Unit.HOUR else rows.defer("hours"))}
    whole = Audience()
    parts: dict[date, Figures] = {}
    tallies = tally_columns(run_id, days, "visits", "sessions")
    for start, members in groupby(tallies, lambda row: period.bucket_of(row[0])):
        audiences = [whole, Audience()] if period.unit in (Unit.WEEK, Unit.MONTH) else [whole]
        for _, packed, sessions in members:
            visits = unpack_visits(packed)
            for audience in audiences:
                audience.add(visits, sessions)
        parts[start] = audiences[1].totals() if audiences[1:] else {}

    if period.unit == Unit.HOUR:
        buckets = [hour for day in period.days() for hour in _hours(day, days.get(day))]
    else:
        buckets = [
            (start, _sums([days[day] for day in dates if day in days]) | parts.get(start, {}))
            for start, dates in groupby(period.days(), period.bucket_of)
        ]
    return Series(_sums(days.values()) | whole.totals(), buckets)


def _sums(days: Collection[Day]) -> Figures:
    return {metric: sum(getattr(day, metric) for day in days) for metric in METRICS}


def hours_of(day: date) -> list[datetime]:
    zone = timezone.get_default_timezone()
    starts = range(day_start(day, zone), day_start(day + timedelta(1), zone), HOUR)
    return [datetime.fromtimestamp(start // 1000, zone) for start in starts[:MOST_HOURS]]


def _hours(day: date, row: Day | None) -> Iterator[tuple[date, Figures]]:
    for hour, start in enumerate(hours_of(day)):
        yield start, {metric: row.hours[metric][hour] if row else 0 for metric in METRICS}


def tally_columns(run_id: int, days: Collection[date], *columns: str) -> Iterator[tuple[Any, ...]]:
    """The date and these columns of each day's tally, in order, a few days in memory at a time."""
    for batch in batches(sorted(days), _DAYS_A_QUERY):
        yield from (
            DayTally.objects.served(run_id).filter(date__in=batch).values_list("date", *columns)
        )


def breakdowns(period: Period) -> dict[str, dict[str, int]]:
    """Each dimension's values and their views; for bots, their hits."""
    from hadoop.kernels.tally import unpack_counts
    from hadoop.user_agents.brands import has_brand

    run_id = live_run_id()
    days = Day.objects.served(run_id).filter(date__range=(period.first, period.last))
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    for _, packed in tally_columns(run_id, days.values_list("date", flat=True), "counts"):
        for dimension, counts in unpack_counts(packed).items():
            totals[dimension].update(counts)
    totals["brand"].clear()
    for device, count in totals["device"].items():
        system, brand = device.split("\t")
        if has_brand(system, brand):
            totals["brand"][brand] += count
    for host in list(filter(is_own_host, totals["referrer"])):
        del totals["referrer"][host]
    return {dimension: totals[dimension] for dimension in DIMENSIONS}


def visitors_now() -> int:
    recent = Hit.objects.filter(time__gte=timezone.now() - RIGHT_NOW, is_bot=False)
    recent = recent.exclude(agent__in=list(MarkedBot.objects.values_list("agent", flat=True)))
    # Made distinct here: a database would walk the whole index of visitors to do it.
    return len(set(recent.values_list("visitor", flat=True)))


def days_on_record() -> tuple[date, date] | None:
    span = Day.objects.served(live_run_id()).aggregate(first=Min("date"), last=Max("date"))
    return (span["first"], span["last"]) if span["first"] else None


def has_uncounted_logs() -> bool:
    return Shard.objects.filter(counted_by__gt=live_run_id()).exists()


def figures_version() -> str:
    """Changes whenever any figure may have."""
    run_id = live_run_id()
    changes = DayChanges.objects.aggregate(all=Sum("count", default=0))["all"]
    return f"{run_id}-{changes}-{Hit.objects.filter(counted_by__gt=run_id).count()}"
