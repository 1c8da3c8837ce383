"""A Parquet file of described hits for each day that has its raw hits. Any may be deleted.

A file is named after all that it was made from, so it is never changed, only left behind.
"""

import os
import time
import uuid
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any

from django.conf import settings
from django.db.models import OuterRef, QuerySet, Subquery

from analytics import places
from analytics.models import Day, DayChanges, Progress, Rollup
from analytics.runs import bots_of, live_run_id, zone_of
from blogrec.core.background import OnAThread
from blogrec.core.disk import if_there_is_room
from blogrec.core.models import Run
from hadoop.traffic_terms import key_of

if TYPE_CHECKING:
    import polars as pl

# Raised when hits are described differently, as with a longer list of sources.
RULES = 3
# A file that was left behind may still be in use by a request.
_SPARED_SECONDS = 120

_prepared_run = 0


def days_with_raw_hits(run_id: int) -> QuerySet[Day]:
    days = Day.objects.served(run_id).defer("hours").exclude(date__in=Rollup.objects.values("date"))
    # Read with the day and before its hits, so that a file never has less than its name says.
    changes = DayChanges.objects.filter(date=OuterRef("date")).values("count")
    days = days.annotate(changes=Subquery(changes))
    return days.filter(date__gte=Progress.get().dropped_before or date.min)


def scan(first: date, last: date) -> "pl.LazyFrame":
    """Makes the files that are missing."""
    import polars as pl

    from analytics.described_hits import SCHEMA

    run_id = live_run_id()
    paths, unsaved = [], [pl.LazyFrame(schema=SCHEMA)]
    for day in days_with_raw_hits(run_id).filter(date__range=(first, last)):
        try:
            os.utime(path := _path(day))
        except FileNotFoundError:
            hits = _make(day.date, run_id, path)
            if not path.exists():
                unsaved.append(hits.lazy())
                continue
        paths.append(path)
    return pl.concat([*unsaved, pl.scan_parquet(paths, glob=False)] if paths else unsaved)


def tidy(**_: Any) -> None:
    _remove_old("*", set(map(_path, days_with_raw_hits(live_run_id()))))


def prepare_soon(**_: Any) -> None:
    """After each run, so that the first look at a large import doesn't have to wait."""
    if live_run_id() != _prepared_run:
        _preparer.start()


def prepare() -> None:
    global _prepared_run
    _prepared_run = run_id = live_run_id()
    tidy()
    for day in days_with_raw_hits(run_id).reverse():
        if not (path := _path(day)).exists():
            _make(day.date, run_id, path)


def _path(day: Day) -> Path:
    later = getattr(day, "changes", None), places.edition()
    basis = key_of(repr((RULES, later, settings.ALLOWED_HOSTS, day.pk, day.run_id, day.hits)))
    return _folder() / f"{day.date}-{basis % 2**64:x}.parquet"


def _folder() -> Path:
    return settings.HOME / "traffic-days"


def _make(day: date, run_id: int, path: Path) -> "pl.DataFrame":
    from analytics.described_hits import described_hits
    from analytics.newcomers import is_intact, open_segments

    run = Run.objects.defer("log").filter(pk=run_id).first()
    # Without the index, the next run counts every day again, and so renames its file.
    sightings = open_segments(run) if is_intact(run) else []
    hits = described_hits(day, zone_of(run), run_id, sightings, bots_of(run))
    _save(hits, path)
    _remove_old(f"{day}-*", {path})
    return hits


@if_there_is_room
def _save(hits: "pl.DataFrame", path: Path) -> None:
    _folder().mkdir(exist_ok=True)
    hits.write_parquet(draft := path.with_suffix(f".{uuid.uuid4().hex}"), compression="lz4")
    draft.replace(path)


def _remove_old(pattern: str, keep: set[Path]) -> None:
    for path in set(_folder().glob(pattern)) - keep:
        with suppress(FileNotFoundError):
            if path.stat().st_mtime < time.time() - _SPARED_SECONDS:
                path.unlink()


_preparer = OnAThread(prepare)
