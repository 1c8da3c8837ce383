"""What the traffic job's steps need to know about its runs."""

from collections.abc import Iterator
from contextlib import contextmanager
from zoneinfo import ZoneInfo

from django.conf import settings
from django.db import transaction

from analytics.models import JOB
from blogrec.core.models import JobState, Run


def live_run_id() -> int:
    """0 before the first run."""
    return JobState.objects.filter(name=JOB).values_list("live_run", flat=True).first() or 0


def zone_of(run: Run | None) -> ZoneInfo:
    """The zone of the run's days, which is not the site's between a change and the next run."""
    return ZoneInfo(run.details["zone"] if run else settings.TIME_ZONE)


def bots_of(run: Run | None) -> set[int]:
    """The keys of the agents that were marked as bots when the run counted."""
    return {int(key) for key in (run.details.get("bots", "") if run else "").split(",") if key}


@contextmanager
def holding_lease(run: Run) -> Iterator[None]:
    """A transaction that only the current run can make.

    Results build on earlier runs', so what a stalled run wrote late would pass for counted.
    """
    with transaction.atomic():
        if not JobState.objects.select_for_update().filter(name=JOB, lease_holder=run).exists():
            raise RuntimeError("Another run took over while this one was stalled.")
        yield
