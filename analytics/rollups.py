"""What becomes of old raw hits on a site that has not chosen a retention.

Each source keeps tallies of its own, so a recount stays exact and a log can still be taken back.
"""

from datetime import datetime, timedelta
from itertools import count

import polars as pl
from django.conf import settings
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from analytics.bots import marked_keys
from analytics.frames import frame_of
from analytics.logs.files import remove_on_commit
from analytics.models import Hit, Rollup, Shard, keeps_by_default
from analytics.overlaps import MARGIN, seen_before
from analytics.periods import DEFAULT_DAYS
from analytics.results import spans_around
from analytics.retention import counted_before
from analytics.runs import bots_of, holding_lease, zone_of
from blogrec.core.bulk import batches, with_breaks
from blogrec.core.models import Run
from hadoop.kernels.hits import tallies_of
from hadoop.kernels.tally import pack_counts, pack_visits
from hadoop.traffic_terms import day_start, milliseconds

# The dashboard's default period, and the one that it is compared with.
ROLL_UP_AFTER = timedelta(2 * DEFAULT_DAYS)
_HITS_AT_ONCE = 5000


def roll_up_old_hits(live: Run | None, run: Run) -> None:
    if not live or settings.TRAFFIC_RETENTION_DAYS is not None or keeps_by_default():
        return
    # Not with marks that staff have since changed.
    if bots_of(live) != marked_keys():
        return
    zone = zone_of(live)
    start = day_start(timezone.localdate(timezone=zone) - ROLL_UP_AFTER, zone)
    cutoff = datetime.fromtimestamp(start // 1000, zone)
    # The tracker's first, since a log's rollups leave out the views that those hold.
    _roll_up_rows(live, run, cutoff)
    for shard in with_breaks(_old_shards(live, cutoff)):
        _roll_up_shard(shard, run, live)


def _roll_up_rows(live: Run, run: Run, cutoff: datetime) -> None:
    old = counted_before(live, cutoff)
    for _ in with_breaks(count()):
        if (hits := frame_of(old[:_HITS_AT_ONCE])).is_empty():
            return
        rollups = _rollups(hits, live)
        with holding_lease(run):
            Rollup.objects.bulk_create(rollups)
            for ids in batches(hits["id"]):
                Hit.objects.filter(pk__in=ids).delete()


def _old_shards(live: Run, cutoff: datetime) -> list[Shard]:
    """Where two imports share views, either may be taken back, so both keep their hits."""
    tracker_logs = Shard.objects.filter(
        is_tracked=True,
        first_time__lte=OuterRef("last_time") + MARGIN,
        last_time__gte=OuterRef("first_time") - MARGIN,
    )
    old = Shard.objects.filter(
        Q(overlaps=False) | ~Exists(tracker_logs),
        hits__gt=0,
        counted_by__lte=live.pk,
        log__imported_at__lt=cutoff,
        last_time__lt=milliseconds(cutoff) - MARGIN,
    )
    return list(old)


def _roll_up_shard(shard: Shard, run: Run, live: Run) -> None:
    hits = pl.read_parquet(shard.path, glob=False)
    tracked = spans_around(hits["time"], zone_of(live), Rollup.objects.filter(log=None))
    rollups = _rollups(hits.filter(~seen_before(hits, tracked)), live, shard.log_id)
    with holding_lease(run):
        # Unless its log was taken back meanwhile.
        if Shard.objects.filter(pk=shard.pk).update(hits=0):
            Rollup.objects.bulk_create(rollups, batch_size=10)
            remove_on_commit([shard.path])


def _rollups(hits: pl.DataFrame, live: Run, log_id: int | None = None) -> list[Rollup]:
    return [
        Rollup(
            date=day,
            log_id=log_id,
            sums=tally.sums.tolist(),
            counts=pack_counts(tally.counts),
            visits=pack_visits(tally.visits),
        )
        for day, tally in tallies_of(hits, zone_of(live), bots_of(live)).items()
    ]
