"""Dropping or rolling up old raw hits once they are counted. Their days' tallies stay."""

from datetime import date, datetime, timedelta
from itertools import count

import polars as pl
from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from analytics.frames import frame_of
from analytics.models import Hit, Progress, Rollup, Shard, keeps_by_default
from analytics.runs import holding_lease, zone_of
from blogrec.core.bulk import BATCH_SIZE, batches, with_breaks
from blogrec.core.models import Run
from hadoop.kernels.hits import tallies_of
from hadoop.kernels.tally import pack_counts, pack_visits
from hadoop.traffic_terms import day_start

ROLL_UP_AFTER = timedelta(30)
_HITS_A_ROLLUP = 5000


def roll_up_old_hits(live: Run | None, run: Run) -> None:
    """What happens to the tracker's hits on a site that has not chosen a retention."""
    if not live or settings.TRAFFIC_RETENTION_DAYS is not None or keeps_by_default():
        return
    zone = zone_of(live)
    cutoff = day_start(timezone.localdate(timezone=zone) - ROLL_UP_AFTER, zone)
    old = _counted_before(live, datetime.fromtimestamp(cutoff // 1000, zone))
    for _ in with_breaks(count()):
        if (hits := frame_of(old[:_HITS_A_ROLLUP])).is_empty():
            return
        rollups = [
            Rollup(
                date=day,
                sums=it.sums.tolist(),
                counts=pack_counts(it.counts),
                visits=pack_visits(it.visits),
            )
            for day, it in tallies_of(hits, zone).items()
        ]
        with holding_lease(run):
            Rollup.objects.bulk_create(rollups)
            for ids in batches(hits["id"]):
                Hit.objects.filter(pk__in=ids).delete()


def drop_old_hits(live: Run | None) -> date | None:
    """Gives the day before which no counted hit is left, if any was ever dropped.

    That day never moves back: a day with some of its hits gone can't be recounted from the rest.
    """
    horizon = Progress.get().dropped_before
    if not live:
        return horizon
    zone = zone_of(live)
    if days := min(settings.TRAFFIC_RETENTION_DAYS or 0, 36_500):
        wanted = timezone.localdate(timezone=zone) - timedelta(days)
        if not horizon or wanted > horizon:
            horizon = wanted
            Progress.objects.update(dropped_before=horizon)
    if horizon:
        cutoff = day_start(horizon, zone)
        _drop_rows(live, datetime.fromtimestamp(cutoff // 1000, zone))
        Rollup.objects.filter(date__lt=horizon).delete()
        for shard in Shard.objects.filter(
            counted_by__lte=live.pk, kept_from__lt=cutoff, hits__gt=0
        ):
            _trim(shard, cutoff)
    return horizon


def _counted_before(live: Run, cutoff: datetime) -> QuerySet[Hit]:
    return Hit.objects.filter(counted_by__lte=live.pk, time__lt=cutoff).order_by("time")


def _drop_rows(live: Run, cutoff: datetime) -> None:
    old = _counted_before(live, cutoff)
    while ids := list(old.values_list("pk", flat=True)[:BATCH_SIZE]):
        Hit.objects.filter(pk__in=ids).delete()


def _trim(shard: Shard, cutoff: int) -> None:
    """The file changes before its row, so that an interrupted trim is done again."""
    shard.hits, shard.kept_from = 0, cutoff
    if shard.last_time < cutoff:
        shard.path.unlink(missing_ok=True)
    else:
        kept = pl.read_parquet(shard.path, glob=False).filter(pl.col("time") >= cutoff)
        kept.write_parquet(draft := shard.path.with_suffix(".part"))
        draft.replace(shard.path)
        shard.hits, shard.kept_from = len(kept), int(kept["time"].to_numpy().min())
    shard.save(update_fields=["hits", "kept_from"])
