"""One run of a job at a time, by a lease in the database."""

import logging
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from itertools import takewhile
from typing import Any

import psutil
from django.conf import settings
from django.db import Error, connection, transaction
from django.db.models import QuerySet
from django.utils import timezone

from blogrec.core.models import JobState, Run
from blogrec.core.queries import job_states

LEASE = timedelta(seconds=60)
RENEW_SECONDS = 10
# The pause before a retry, by how many runs in a row died before this one did.
RETRY_SECONDS = (0, 0, 0, 30, 60, 120, 300, 600)
_DIED = "The process was killed, or lost the database"

logger = logging.getLogger(__name__)


class LeaseLost(Exception):
    pass


def acquire(job: str) -> Run | None:
    """Start a run, unless one is under way. A run whose process has died is closed first."""
    states = job_states().select_related(None).select_for_update()
    with transaction.atomic():
        state = states.get(name=job)
        if holder := state.lease_holder:
            if not is_abandoned(state):
                return None
            holder.state, holder.finished_at = Run.State.FAILED, timezone.now()
            holder.error = f"{_DIED}, in the {holder.step} step."
            holder.save()
        run = Run.objects.create(job=job, runner=settings.JOB_RUNNER, process=_this_process())
        states.filter(name=job).update(
            lease_holder=run, lease_until=timezone.now() + LEASE, requested=False
        )
        return run


def release(run: Run) -> None:
    """Record how the run ended; a success goes live in the same transaction."""
    succeeded = run.state == Run.State.SUCCEEDED
    switch = {"live_run": run, "problem": ""} if succeeded else {}
    with transaction.atomic():
        if not _held_by(run).update(lease_holder=None, lease_until=None, **switch) and succeeded:
            raise LeaseLost("Another run took over while this one was stalled.")
        run.finished_at = timezone.now()
        run.save()


def is_abandoned(state: JobState) -> bool:
    if not (state.lease_holder and state.lease_until):
        return False
    return state.lease_until < timezone.now() or _has_died(state.lease_holder.process)


def is_retry_due(state: JobState) -> bool:
    """For an abandoned run. One that kills its worker, say for memory, may well do so again."""
    if not (state.lease_until and is_abandoned(state)):
        return False
    earlier = Run.objects.filter(job=state.name).exclude(state=Run.State.RUNNING)
    errors = earlier.values_list("error", flat=True)[: len(RETRY_SECONDS) - 1]
    deaths = len(list(takewhile(lambda error: error.startswith(_DIED), errors)))
    pause, last_alive = timedelta(seconds=RETRY_SECONDS[deaths]), state.lease_until - LEASE
    return not pause or timezone.now() >= last_alive + pause


def is_held(run: Run) -> bool:
    return _held_by(run).exists()


@contextmanager
def renewing(run: Run) -> Iterator[None]:
    done = threading.Event()

    def renew() -> None:
        while not done.wait(RENEW_SECONDS):
            try:
                _held_by(run).update(lease_until=timezone.now() + LEASE)
            except Error as error:
                logger.warning("Could not renew the lease of %s: %s", run, error)
            finally:
                connection.close()

    threading.Thread(target=renew, daemon=True).start()
    try:
        yield
    finally:
        done.set()


def _held_by(run: Run) -> QuerySet[JobState]:
    return JobState.objects.filter(name=run.job, lease_holder=run)


def _this_process() -> dict[str, Any]:
    process = psutil.Process()
    return {"host": socket.gethostname(), "pid": process.pid, "started": process.create_time()}


def _has_died(record: dict[str, Any]) -> bool:
    """Known at once on the same host; elsewhere the lease has to run out."""
    if record.get("host") != socket.gethostname():
        return False
    try:
        process = psutil.Process(record["pid"])
        reused_pid = abs(process.create_time() - record["started"]) > 2
        return bool(reused_pid or process.status() == psutil.STATUS_ZOMBIE)
    except psutil.NoSuchProcess:
        return True
