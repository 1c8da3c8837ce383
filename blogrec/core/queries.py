from django.db.models import QuerySet

from blogrec.core.models import JobState, Run
from blogrec.core.registry import JOBS


def job_states() -> QuerySet[JobState]:
    """A row for every registered job, made on first sight."""
    states = JobState.objects.filter(name__in=list(JOBS)).select_related("live_run")
    for name in JOBS.keys() - set(states.values_list("name", flat=True)):
        JobState.objects.get_or_create(name=name)
    return states


def live_run(job: str) -> Run | None:
    """The run whose results are being served."""
    pointer = JobState.objects.filter(name=job).values("live_run")
    return Run.objects.filter(pk__in=pointer).defer("log", "counters").first()
