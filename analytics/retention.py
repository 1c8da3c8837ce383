"""Dropping old raw hits once they are counted. Their days' tallies stay."""

from datetime import date, datetime, timedelta

import polars as pl
from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from analytics.models import Hit, Progress, Rollup, Shard
from analytics.runs import zone_of
from blogrec.core.bulk import BATCH_SIZE
from blogrec.core.models import Run
from hadoop.traffic_terms import day_start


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


def counted_before(live: Run, cutoff: datetime) -> QuerySet[Hit]:
    return Hit.objects.filter(counted_by__lte=live.pk, time__lt=cutoff).order_by("time")


def _drop_rows(live: Run, cutoff: datetime) -> None:
    old = counted_before(live, cutoff)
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
