import json
from typing import Any

from django.db.models import QuerySet

from blogrec.core.compiled import compiled
from blogrec.core.models import JobState, Run
from blogrec.core.registry import JOBS


def job_states() -> QuerySet[JobState]:
    """A row for every registered job, made on first sight."""
    states = JobState.objects.filter(name__in=list(JOBS)).select_related("live_run")
    for name in JOBS.keys() - set(states.values_list("name", flat=True)):
        JobState.objects.get_or_create(name=name)
    return states


def live_run(job: str) -> Run | None:
    """The run whose results are being served. Fields other than `details` load on use."""
    for run_id, details in _live(job):
        return Run.from_db("default", ["id", "details"], [run_id, json.loads(details)])
    return None


@compiled
def _live(job: str) -> QuerySet[JobState, Any]:
    states = JobState.objects.filter(name=job, live_run__isnull=False)
    return states.values_list("live_run", "live_run__details")
