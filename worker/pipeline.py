"""The one pipeline: export, run, load, switch. It knows nothing of what a job computes."""

import hashlib
import shutil
import time
import traceback
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from django.conf import settings
from django.db import connection

from blogrec.core.actions import request_run
from blogrec.core.models import JobState, Run
from blogrec.core.progress import progress
from blogrec.core.queries import live_run
from blogrec.core.registry import JOBS, Job, Plan, Workspace, files_under
from worker import lease
from worker.stages import LocalRunner, Runner, file_version
from worker.streaming import StreamingRunner

RUNS_KEPT = 500
RUNNERS: dict[str, type[Runner]] = {"local": LocalRunner, "hadoop": StreamingRunner}


def run_job(
    job: Job, *, algorithm: str | None = None, force: bool = False, in_background: bool = False
) -> Run | None:
    """Make one whole run and return its record, or None if another is under way."""
    if not (run := lease.acquire(job.name)):
        return None
    run.forced, run.in_background = force, in_background
    workspace = Workspace.of(job.name, run.pk)
    try:
        with lease.renewing(run):
            _take_steps(job, run, workspace, algorithm)
    except BaseException as error:
        # First, since a full disk may be what failed and would also refuse the record.
        # A switch that seems to have failed may have gone live, and then needs its files.
        if run.step != Run.Step.SWITCH:
            shutil.rmtree(workspace.root, ignore_errors=True)
        _record_failure(run, error)
        if not isinstance(error, Exception):
            raise
    return run


def _take_steps(job: Job, run: Run, workspace: Workspace, algorithm: str | None) -> None:
    with _step(run, Run.Step.EXPORT):
        _discard_unused(job, run)
        workspace.input.mkdir(parents=True)
        plan = job.export(run, workspace, algorithm)
        run.records_in, run.details = plan.records, plan.details
        run.records_left = plan.records_left
        run.input_digest = _digest(plan, workspace)

    unchanged = JobState.objects.filter(
        name=job.name, live_run__input_digest=run.input_digest, problem=""
    )
    if plan.keeps_live_run or (not run.forced and unchanged.exists()):
        shutil.rmtree(workspace.root)
        run.state = Run.State.SKIPPED
        lease.release(run)
        return

    with closing(RUNNERS[settings.JOB_RUNNER](run, workspace, plan.stages)) as runner:
        with _step(run, Run.Step.RUN):
            for stage in progress(plan.stages, "Running", unit="stage"):
                runner.run_stage(stage)
        with _step(run, Run.Step.LOAD):
            run.records_out = job.load(run, workspace)
        with _step(run, Run.Step.SWITCH):
            runner.publish()
    for folder in (workspace.input, workspace.scratch):
        shutil.rmtree(folder, ignore_errors=True)
    run.state = Run.State.SUCCEEDED
    # Before the release, so that a kill in between loses no request.
    _request_what_follows(job, run)
    lease.release(run)


def _request_what_follows(job: Job, run: Run) -> None:
    if run.records_left:
        request_run(job.name)
        return
    for other in JOBS.values():
        if job.name in other.needs:
            request_run(other.name)


@contextmanager
def _step(run: Run, step: Run.Step) -> Iterator[None]:
    if not lease.is_held(run):
        raise lease.LeaseLost("Another run took over while this one was stalled.")
    run.step = step
    run.save()
    started = time.monotonic()
    try:
        yield
    finally:
        run.step_seconds[step.value] = round(time.monotonic() - started, 3)


def _record_failure(run: Run, error: BaseException) -> None:
    if not connection.in_atomic_block:
        connection.close_if_unusable_or_obsolete()
    # The switch may have committed with only its reply lost.
    if JobState.objects.filter(live_run=run).exists():
        return
    run.state = Run.State.FAILED
    run.error = f"The {run.step} step failed: {str(error) or type(error).__name__}"
    run.log += "".join(traceback.format_exception(error))
    lease.release(run)


def _discard_unused(job: Job, run: Run) -> None:
    """Done as the next run starts, so a request that began before a switch still finds its rows."""
    live = live_run(job.name)
    keep = {run.pk} | (job.runs_in_use(live) if live else set())
    job.discard(keep)
    for folder in (settings.JOB_FOLDER / job.name).glob("[0-9]*"):
        if folder.name.isdigit() and int(folder.name) not in keep:
            shutil.rmtree(folder, ignore_errors=True)
    # A restored database can hand out an id whose folder is still there.
    shutil.rmtree(Workspace.of(job.name, run.pk).root, ignore_errors=True)
    old = Run.objects.filter(job=job.name).values_list("pk", flat=True)[RUNS_KEPT:]
    Run.objects.filter(pk__in=set(old) - keep).delete()


def _digest(plan: Plan, workspace: Workspace) -> str:
    """Of all that decides the results: the input, the plan, the runner and the jobs' code."""
    facts = [settings.JOB_RUNNER, *_contents(settings.CODE_ROOT / "hadoop")]
    if plan.fingerprint:
        facts.append(plan.fingerprint)
    else:
        facts += [repr(plan).replace(str(workspace.root), ""), *_contents(workspace.input)]
        used = {path for stage in plan.stages for path in (*stage.inputs, *stage.shipped.values())}
        for outside in sorted(path for path in used if not path.is_relative_to(workspace.root)):
            facts += map(file_version, files_under(outside))
    return hashlib.sha256(repr(facts).encode()).hexdigest()


def _contents(folder: Path) -> Iterator[str]:
    for path in files_under(folder):
        with path.open("rb") as file:
            yield f"{path.relative_to(folder)} {hashlib.file_digest(file, 'sha256').hexdigest()}"
