"""A run's input: the hits not yet counted, and the tallies of the days that they fall on."""

from collections.abc import Iterable, Iterator
from datetime import date
from itertools import chain
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

import numpy as np
import polars as pl
from django.conf import settings
from django.db.models import QuerySet

from analytics import newcomers, overlaps
from analytics.bots import marked_keys
from analytics.frames import frames_of
from analytics.models import JOB, DayTally, Hit, Rollup, Shard
from analytics.results import counted_tallies, spans_around, tallies_in
from analytics.retention import drop_old_hits
from analytics.rollups import roll_up_old_hits
from analytics.runs import bots_of, holding_lease
from blogrec.core.bulk import BATCH_SIZE
from blogrec.core.models import Run
from blogrec.core.queries import live_run
from blogrec.core.registry import Plan, Stage, Workspace
from hadoop.blocks import write_blocks
from hadoop.kernels.hits import days_of
from hadoop.kernels.tally import Tally

STAGE = "days"
# Raised when hits are counted differently, so that stored days are counted again.
RULES = 4


def export(run: Run, workspace: Workspace) -> Plan:
    live = live_run(JOB)
    live_id, zone = live.pk if live else 0, ZoneInfo(settings.TIME_ZONE)
    horizon = drop_old_hits(live) or date.min
    roll_up_old_hits(live, run)
    for model in (Hit, Shard):
        _claim(model.objects.filter(counted_by__gt=live_id), run)

    shard_count = Shard.objects.filter(counted_by__lte=run.pk).count()
    bots = marked_keys()
    counted = DayTally.objects.counted(live_id)
    recounts = not live or run.forced or not _can_build_on(live) or bots_of(live) != bots
    if not recounts:
        files, records = _hit_files(workspace, counted_by=run.pk)
        recounts = _replaces_logged_views(files, counted.filter(date__gte=horizon), zone)
    if recounts:
        files, records = _hit_files(workspace, counted_by__lte=run.pk)
        # Days whose raw hits are gone are carried over; all others start from nothing.
        stored: list[QuerySet[Any]] = [counted.filter(date__lt=horizon), Rollup.objects.all()]
        tallies: Iterable[tuple[date, Tally]] = chain(*map(tallies_in, stored))
    else:
        stored = [counted]
        tallies = counted_tallies(live_id, days_of(_times(files), zone))
    files = list(_each_view_once(files, spans_around(_times(files), zone, *stored), workspace))
    if path := _write_tallies(workspace.input / "tallies.blocks", tallies):
        files.append(path)

    version = live.details["version"] if live and not (recounts or files) else f"run {run.pk}"
    # As text, since JSON columns may round such large numbers.
    bot_list = ",".join(map(str, sorted(bots)))
    details = {
        "zone": settings.TIME_ZONE,
        "rules": RULES,
        "bots": bot_list,
        "recounts": recounts,
        "version": version,
        "shards": shard_count,
    }
    # A value that began with a minus would be read as an option.
    options = {"time-zone": settings.TIME_ZONE, "bots": f",{bot_list}"}
    stage = Stage(STAGE, "hadoop.traffic:Traffic", files, options, whole_files=True)
    return Plan([stage], records, details, fingerprint=version)


def _can_build_on(live: Run) -> bool:
    # Fewer shards than it counted mean that an import was taken back.
    if live.details.get("shards", -1) != Shard.objects.filter(counted_by__lte=live.pk).count():
        return False
    basis = live.details["zone"], live.runner, live.details.get("rules")
    return basis == (settings.TIME_ZONE, settings.JOB_RUNNER, RULES) and newcomers.is_intact(live)


def _claim(uncounted: QuerySet[Any], run: Run) -> None:
    """Mark the rows for this run, those of runs that failed included."""
    for rows in (uncounted.filter(counted_by__lt=run.pk), uncounted.filter(counted_by__gt=run.pk)):
        is_full = True
        while is_full and (ids := list(rows.values_list("pk", flat=True)[:BATCH_SIZE])):
            with holding_lease(run):
                rows.model.objects.filter(pk__in=ids).update(counted_by=run.pk)
            is_full = len(ids) == BATCH_SIZE


def _hit_files(workspace: Workspace, **source: int) -> tuple[list[Path], int]:
    shards = list(Shard.objects.filter(hits__gt=0, **source).order_by("pk"))
    files, records = [shard.path for shard in shards], sum(shard.hits for shard in shards)
    for number, frame in enumerate(frames_of(Hit.objects.filter(**source))):
        frame.drop("id").write_parquet(path := workspace.input / f"hits-{number}.parquet")
        files.append(path)
        records += len(frame)
    return files, records


def _times(files: list[Path]) -> pl.Series:
    """To the minute, which keeps them few."""
    minutes = (
        pl.read_parquet(path, columns=["time"], glob=False)["time"] // 60_000 for path in files
    )
    return pl.concat([pl.Series("time", [], pl.Int64), *(it.unique() for it in minutes)]) * 60_000


def _tracked(path: Path) -> pl.DataFrame:
    hits = pl.scan_parquet(path, glob=False).select(overlaps.COLUMNS)
    return hits.filter(pl.col("session") != "").collect()


def _replaces_logged_views(files: list[Path], days: QuerySet[DayTally], zone: ZoneInfo) -> bool:
    """The tracker knows more about a view, but only a recount takes the log's out of a tally."""
    return any(
        overlaps.seen_before(hits, spans_around(hits["time"], zone, days)).any()
        for hits in map(_tracked, files)
    )


def _each_view_once(
    files: list[Path], stored: pl.DataFrame, workspace: Workspace
) -> Iterator[Path]:
    """The files, or copies without the views that are counted from the other source."""
    spans = pl.concat([stored, *(overlaps.spans_of_hits(_tracked(path)) for path in files)])
    if not spans["is_tracked"].any():
        # Only access logs have views here.
        yield from files
        return
    for number, path in enumerate(files):
        hits = pl.read_parquet(path, columns=overlaps.COLUMNS, glob=False)
        if (is_seen := overlaps.seen_before(hits, spans)).any():
            times = hits["time"].filter(is_seen).to_numpy()
            Shard.objects.filter(
                first_time__lte=int(times.max()) + overlaps.MARGIN,
                last_time__gte=int(times.min()) - overlaps.MARGIN,
            ).update(overlaps=True)
            rest = pl.read_parquet(path, glob=False).filter(~is_seen)
            rest.write_parquet(path := workspace.input / f"rest-{number}.parquet")
        yield path


def _write_tallies(path: Path, tallies: Iterable[tuple[date, Tally]]) -> Path | None:
    write_blocks(path, (tally.to_block() | {"date": np.array(str(day))} for day, tally in tallies))
    return path if path.stat().st_size else None
