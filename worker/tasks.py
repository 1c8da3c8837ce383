import logging
import sqlite3
from contextlib import closing
from typing import Any

from celery.signals import beat_init
from django.conf import settings
from django.core.management import call_command

from blogrec.core.actions import request_run
from blogrec.core.models import JobState, Run
from blogrec.core.queries import job_states
from blogrec.core.registry import JOBS
from blogrec.core.schedule import every_five_seconds, every_hour
from blogrec.mail import outbox
from blogrec.mail.models import Mail
from blogrec.meaning import fetch_state
from worker import lease, pipeline, rendering
from worker.celery import TICK_SECONDS, app

logger = logging.getLogger(__name__)


@app.task
def run_job(name: str, only_if_wanted: bool = False) -> None:
    if only_if_wanted and not _wants_run(job_states().get(name=name)):
        return
    run = pipeline.run_job(JOBS[name], in_background=True)
    if run and run.state == Run.State.FAILED:
        logger.error("%s: %s", run, run.error)
    elif run and run.records_left:
        # Behind whatever else is queued, but without waiting for the next tick.
        run_job.apply_async([name, True], expires=TICK_SECONDS * 2)


@app.task
def fetch_model() -> None:
    """For the admin site's button."""
    from blogrec.meaning import fetching

    if fetch_state.take_request():
        try:
            fetching.fetch(fetch_state.wanted_source())
        except fetching.FetchFailed as error:
            logger.error("Could not fetch the text model: %s", error)


@app.task
def render_again() -> None:
    rendering.render_outdated(TICK_SECONDS)


@app.task
def tick() -> None:
    """The 5-second task: start the runs that are waiting, and keep each job's results current."""
    for state in job_states():
        if _wants_run(state):
            run_job.apply_async([state.name, True], expires=TICK_SECONDS * 2)
    send_mail()
    if fetch_state.is_requested():
        fetch_model.apply_async(expires=TICK_SECONDS * 2)
    if rendering.is_needed():
        render_again.apply_async(expires=TICK_SECONDS)
    for job in JOBS.values():
        try:
            job.refresh()
        except Exception:
            logger.exception("Could not refresh %s", job.name)
    every_five_seconds.send_robust(None)


@app.task
def tidy() -> None:
    call_command("clearsessions")
    outbox.forget_old()
    every_hour.send_robust(None)
    if not settings.REDIS_URL:
        # The embedded broker only marks a message as delivered.
        with closing(sqlite3.connect(settings.BROKER_FILE, timeout=30)) as broker, broker:
            broker.execute("DELETE FROM kombu_message WHERE NOT visible")


@beat_init.connect
def request_first_runs(**_: Any) -> None:
    """Beat itself would wait a whole interval before the first run."""
    for name in JOBS:
        request_run(name)


def send_mail() -> None:
    if outbox.can_send_mail() and Mail.objects.due().exists():
        outbox.send_soon()


def _wants_run(state: JobState) -> bool:
    return lease.is_retry_due(state) or (state.requested and not state.lease_holder_id)
