"""Turning the tallies of changed days into rows, for the job and the 5-second task alike."""

from collections.abc import Collection, Iterator, Mapping
from datetime import date, tzinfo
from typing import Any

import numpy as np
import polars as pl
from django.db.models import QuerySet

from analytics import newcomers, overlaps
from analytics.models import NO_RUN_YET, Day, DayTally
from blogrec.core.bulk import batches
from blogrec.core.models import Run
from hadoop.kernels import first_seen
from hadoop.kernels.hits import days_of
from hadoop.kernels.tally import SUMS, Counts, Tally, pack_counts, unpack_counts, unpack_visits
from hadoop.traffic_terms import MOST_HOURS

# Each metric of newcomers, and the column of visits that it counts.
_NEW = {"new_ips": "address", "new_visitors": "visitor"}
_DAYS_A_QUERY = 10
_SIGHTINGS_A_MERGE = 2**21

Hours = dict[str, list[int]]


def counted_tallies(run_id: int, days: Collection[date]) -> Iterator[tuple[date, Tally]]:
    for batch in batches(sorted(days), _DAYS_A_QUERY):
        yield from tallies_in(DayTally.objects.counted(run_id).filter(date__in=batch))


def tallies_in(rows: QuerySet[Any]) -> Iterator[tuple[date, Tally]]:
    """Of days' tallies or of rollups."""
    for ids in batches(list(rows.values_list("pk", flat=True)), _DAYS_A_QUERY):
        for row in rows.filter(pk__in=ids):
            counts, visits = unpack_counts(bytes(row.counts)), unpack_visits(bytes(row.visits))
            yield row.date, Tally(np.array(row.sums), counts, visits)


def spans_around(times: pl.Series, zone: tzinfo, *tables: QuerySet[Any]) -> pl.DataFrame:
    """The stored visits that hits at these times could be part of."""
    days = days_of(pl.concat([times - 2 * overlaps.MARGIN, times + 2 * overlaps.MARGIN]), zone)
    return overlaps.spans_of_visits(
        unpack_visits(bytes(packed))
        for rows in tables
        for batch in batches(sorted(days), _DAYS_A_QUERY)
        for packed in rows.filter(date__in=batch).values_list("visits", flat=True)
    )


def tally_row(day: date, sessions: int, hours: Hours, counts: Counts, visits: bytes) -> DayTally:
    sums = [hours[name] for name in SUMS]
    return DayTally(
        date=day, sums=sums, sessions=sessions, counts=pack_counts(counts), visits=visits
    )


class Revision:
    """The figures that differ from a run's: the days added, and those that lose a newcomer."""

    def __init__(self, earlier: Run | None) -> None:
        self._earlier = earlier
        self._days: dict[date, Day] = {}
        self._sightings = {metric: [first_seen.NONE] for metric in _NEW}

    def add(self, day: date, totals: Mapping[str, int], hours: Hours, visits: np.ndarray) -> None:
        self._days[day] = Day(date=day, hours=dict(hours), **totals)
        numbers = day.toordinal() * MOST_HOURS + visits["hour"].astype(np.int64)
        for metric, column in _NEW.items():
            parts = self._sightings[metric]
            parts.append(np.stack([visits[column], numbers]))
            if sum(part.size for part in parts[1:]) > max(parts[0].size, _SIGHTINGS_A_MERGE):
                parts[:] = [first_seen.earliest(parts)]

    def finish(self) -> tuple[list[Day], np.ndarray]:
        """Unsaved rows, and the sightings to add to the index."""
        segments = newcomers.open_segments(self._earlier)
        news, changes = [], []
        for metric, parts in self._sightings.items():
            sightings, by_hour = first_seen.corrections(first_seen.earliest(parts), segments)
            news.append(sightings)
            for number, change in by_hour.items():
                ordinal, hour = divmod(number, MOST_HOURS)
                changes.append((date.fromordinal(ordinal), metric, hour, change))
        self._carry_over({day for day, *_ in changes})
        for day, metric, hour, change in changes:
            self._days[day].hours[metric][hour] += change
        for row in self._days.values():
            for metric in _NEW:
                setattr(row, metric, sum(row.hours[metric]))
        return [self._days[day] for day in sorted(self._days)], first_seen.earliest(news)

    def _carry_over(self, corrected: set[date]) -> None:
        for row in self._days.values():
            row.hours |= {metric: [0] * MOST_HOURS for metric in _NEW}
        counted = Day.objects.counted(self._earlier.pk if self._earlier else 0)
        for batch in batches(corrected | self._days.keys()):
            for row in counted.filter(date__in=batch):
                if added := self._days.get(row.date):
                    added.hours |= {metric: row.hours[metric] for metric in _NEW}
                else:
                    row.pk, row.replaced_by = None, NO_RUN_YET
                    self._days[row.date] = row
