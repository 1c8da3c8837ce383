"""Taking an imported log back. The job's next run then counts again without it."""

from datetime import date

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Sum
from django.utils.translation import gettext as _

from analytics.logs.files import remove_on_commit, sole_import
from analytics.models import JOB, Day, DayTally, LogImport, Progress, Shard, logs_folder
from analytics.runs import zone_of
from blogrec.core.actions import request_run
from blogrec.core.queries import live_run
from hadoop.traffic_terms import SLOT, day_and_hour


def take_back(log: LogImport) -> None:
    with sole_import(logs_folder()), transaction.atomic():
        shards = list(Shard.objects.filter(log=log))
        if days := _days_without_hits(log, shards):
            DayTally.objects.filter(date__range=days).delete()
        files = [path for shard in shards for path in (shard.path, shard.fingerprints_path)]
        Shard.objects.filter(log=log).delete()
        log.delete()
        request_run(JOB)
        remove_on_commit(files)


def check_separable(log: LogImport) -> None:
    """Raises the ValidationError that `take_back` would."""
    _days_without_hits(log, list(Shard.objects.filter(log=log)))


def _days_without_hits(log: LogImport, shards: list[Shard]) -> tuple[date, date] | None:
    """The log's span, if retention has reached it. Such days can go only whole."""
    live, horizon = live_run(JOB), Progress.get().dropped_before
    counted = [shard for shard in shards if live and shard.counted_by <= live.pk]
    if not (live and horizon and counted):
        return None
    times = min(shard.first_time for shard in counted), max(shard.last_time for shard in counted)
    first, last = (day_and_hour(time // SLOT * SLOT, zone_of(live))[0] for time in times)
    if first >= horizon:
        return None
    days = Day.objects.counted(live.pk).filter(date__range=(first, last), date__lt=horizon)
    own_dropped = log.added - sum(shard.hits for shard in shards)
    is_alone = days.aggregate(all=Sum("hits", default=0))["all"] in (own_dropped, log.added)
    if not is_alone or any(shard.overlaps for shard in counted):
        message = _("Its hits before %s are kept only as sums with other hits, so it has to stay.")
        raise ValidationError(message % horizon)
    return first, last
