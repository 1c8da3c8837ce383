import time
from typing import Any

from django.core.management.base import CommandError, CommandParser

from blogrec.core.commands import Command as BaseCommand
from blogrec.core.models import Run
from blogrec.core.registry import JOBS, Job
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
        for needed in job.needs:
            if (run := self._finish(JOBS[needed])).records_out:
                self._report(run)
        self._report(self._finish(job, algorithm, force))

    def _finish(self, job: Job, algorithm: str | None = None, force: bool = False) -> Run:
        """Run it, and a job that works in slices until none is left. Gives the last run."""
        while (run := self._run(job, algorithm, force)).records_left:
            self._report(run)
            force = False
        return run

    def _run(self, job: Job, algorithm: str | None, force: bool) -> Run:
        if not (run := run_job(job, algorithm=algorithm, force=force)):
            self.note(f"Waiting for the run of {job.name} that is under way.")
            while not (run := run_job(job, algorithm=algorithm, force=force)):
                time.sleep(1)
        if run.state == Run.State.FAILED:
            raise CommandError(f"{run}: {run.error}")
        return run

    def _report(self, run: Run) -> None:
        if run.state == Run.State.SKIPPED:
            self.note(f"{run} was skipped: nothing has changed that needs a new build.")
            return
        counts = f"{run.records_in:,} records in, {run.records_out:,} out"
        left = f", {run.records_left:,} left" if run.records_left else ""
        steps = ", ".join(f"{step} {seconds:.1f} s" for step, seconds in run.step_seconds.items())
        self.note(f"{run}: {counts}{left} ({steps}).")
