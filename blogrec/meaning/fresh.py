"""Embedding new and edited posts between runs."""

import time

from blogrec.core.actions import request_run
from blogrec.core.models import Run
from blogrec.meaning import backlog, text_model
from blogrec.meaning.models import JOB_NAME

# Only these are looked at, whatever the site's size. The job finds any others.
_LAST_SAVED = 200
# More than this are an import or a new model, which is work for the job.
_MANY = 20
_SECONDS_PER_TICK = 1


def refresh() -> None:
    if not (version := text_model.version()):
        return
    waiting = backlog.waiting(version, _LAST_SAVED)
    if len(waiting) > _MANY:
        _ask_for_a_run()
    if not waiting or not (model := text_model.current()):
        return
    deadline = time.monotonic() + _SECONDS_PER_TICK
    for source, text in backlog.texts(model.version, waiting):
        if text is not None:
            backlog.store(model.version, [(source, model.embed(text))])
        if time.monotonic() > deadline:
            return


def _ask_for_a_run() -> None:
    """A run that fails is retried on the schedule, not every five seconds."""
    last = Run.objects.filter(job=JOB_NAME).values_list("state", flat=True).first()
    if last not in (Run.State.RUNNING, Run.State.FAILED):
        request_run(JOB_NAME)
