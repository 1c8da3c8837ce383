"""A run's input: the hits not yet counted, and the tallies of the days that they fall on."""

from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

import numpy as np
import polars as pl
from django.conf import settings
from django.db.models import QuerySet

from analytics import newcomers
from analytics.frames import frames_of
from analytics.models import JOB, DayTally, Hit, Shard
from analytics.results import counted_tallies
from analytics.retention import drop_old_hits
from analytics.runs import holding_lease
from blogrec.core.bulk import BATCH_SIZE
from blogrec.core.models import Run
from blogrec.core.queries import live_run
from blogrec.core.registry import Plan, Stage, Workspace
from hadoop.blocks import write_blocks
from hadoop.kernels.hits import days_of

STAGE = "days"


def export(run: Run, workspace: Workspace) -> Plan:
    live = live_run(JOB)
    live_id = live.pk if live else 0
    horizon = drop_old_hits(live)
    for model in (Hit, Shard):
        _claim(model.objects.filter(counted_by__gt=live_id), run)

    shard_count = Shard.objects.filter(counted_by__lte=run.pk).count()
    recounts = not live or run.forced or not _can_build_on(live)
    source = {"counted_by__lte": run.pk} if recounts else {"counted_by": run.pk}
    shards = list(Shard.objects.filter(hits__gt=0, **source).order_by("pk"))
    files, records = [shard.path for shard in shards], sum(shard.hits for shard in shards)
    for number, frame in enumerate(frames_of(Hit.objects.filter(**source))):
        frame.drop("id").write_parquet(path := workspace.input / f"hits-{number}.parquet")
        files.append(path)
        records += len(frame)

    if recounts:
        # Days whose raw hits are gone are carried over; all others start from nothing.
        past = DayTally.objects.counted(live_id).filter(date__lt=horizon or date.min)
        days = set(past.values_list("date", flat=True))
    else:
        days = set(_days_in(files))
    if tallies := _write_tallies(workspace.input / "tallies.blocks", live_id, days):
        files.append(tallies)

    version = live.details["version"] if live and not (recounts or files) else f"run {run.pk}"
    details = {
        "zone": settings.TIME_ZONE,
        "recounts": recounts,
        "version": version,
        "shards": shard_count,
    }
    options = {"time-zone": settings.TIME_ZONE}
    stage = Stage(STAGE, "hadoop.traffic:Traffic", files, options, whole_files=True)
    return Plan([stage], records, details, fingerprint=version)


def _can_build_on(live: Run) -> bool:
    # Fewer shards than it counted mean that an import was taken back.
    if live.details.get("shards", -1) != Shard.objects.filter(counted_by__lte=live.pk).count():
        return False
    basis = live.details["zone"], live.runner
    return basis == (settings.TIME_ZONE, settings.JOB_RUNNER) and newcomers.is_intact(live)


def _claim(uncounted: QuerySet[Any], run: Run) -> None:
    """Mark the rows for this run, those of runs that failed included."""
    for rows in (uncounted.filter(counted_by__lt=run.pk), uncounted.filter(counted_by__gt=run.pk)):
        is_full = True
        while is_full and (ids := list(rows.values_list("pk", flat=True)[:BATCH_SIZE])):
            with holding_lease(run):
                rows.model.objects.filter(pk__in=ids).update(counted_by=run.pk)
            is_full = len(ids) == BATCH_SIZE


def _days_in(files: list[Path]) -> Iterator[date]:
    for path in files:
        times = pl.read_parquet(path, columns=["time"], glob=False)["time"]
        yield from days_of(times, ZoneInfo(settings.TIME_ZONE))


def _write_tallies(path: Path, run_id: int, days: set[date]) -> Path | None:
    tallies = counted_tallies(run_id, days)
    write_blocks(path, (tally.to_block() | {"date": np.array(str(day))} for day, tally in tallies))
    return path if path.stat().st_size else None
