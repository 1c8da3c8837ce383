import time
from typing import Any

from django.core.management.base import CommandError, CommandParser

from blogrec.core.commands import Command as BaseCommand
from blogrec.core.models import Run
from blogrec.core.registry import JOBS
from worker.pipeline import run_job


class Command(BaseCommand):
    help = "Make one whole run of a job: export, run, load, switch."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", choices=sorted(JOBS))
        parser.add_argument("--algorithm", help="build only this one, and serve it")
        parser.add_argument("--force", action="store_true", help="run even if nothing changed")

    def handle(self, *, name: str, algorithm: str | None, force: bool, **_: Any) -> None:
        job = JOBS[name]
        if algorithm and algorithm not in job.algorithms:
            known = ", ".join(job.algorithms) or "none"
            raise CommandError(f"{name} has no algorithm {algorithm!r}. It has: {known}.")
        if not (run := run_job(job, algorithm=algorithm, force=force)):
            self.note(f"Waiting for the run of {name} that is under way.")
            while not (run := run_job(job, algorithm=algorithm, force=force)):
                time.sleep(1)
        if run.state == Run.State.FAILED:
            raise CommandError(f"{run}: {run.error}")
        if run.state == Run.State.SKIPPED:
            self.note(f"{run} was skipped: nothing has changed since the last run.")
            return
        steps = ", ".join(f"{step} {seconds:.1f} s" for step, seconds in run.step_seconds.items())
        self.note(f"{run}: {run.records_in:,} records in, {run.records_out:,} out ({steps}).")
