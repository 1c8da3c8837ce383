"""Running one stage as a subprocess, and checking what it wrote."""

import json
import os
import signal
import subprocess
import sys
import threading
import time
from collections import deque
from contextlib import suppress

from django.conf import settings

from blogrec.core.models import Run
from blogrec.core.registry import Stage, Workspace
from hadoop.base import COUNTER_GROUP, LINES_COUNTER
from hadoop.launch import COUNTERS_PREFIX
from hadoop.parts import verify_parts

_LOG_LINES = 300


class StageFailed(Exception):
    pass


def run_stage(run: Run, stage: Stage, workspace: Workspace, deadline: float) -> None:
    output = workspace.output(stage.name)
    arguments = [
        *("--no-conf", "--runner=inline", "--num-cores=1", f"--output-dir={output}"),
        f"--local-tmp-dir={workspace.scratch}",
        f"--threads={os.cpu_count()}",
        f"--partitions={stage.partitions}",
        *(f"--{name}={value}" for name, value in {**stage.options, **stage.shipped}.items()),
        *map(str, stage.inputs),
    ]
    steps = run.counters[stage.name] = _launch(run, stage, arguments, deadline)
    verify_parts(output, steps[-1].get(COUNTER_GROUP, {}).get(LINES_COUNTER, 0))


def _launch(run: Run, stage: Stage, arguments: list[str], deadline: float) -> list[dict]:
    log: deque[str] = deque(maxlen=_LOG_LINES)
    with subprocess.Popen(
        [sys.executable, "-m", "hadoop.launch", stage.job_class, *arguments],
        cwd=settings.CODE_ROOT,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        errors="replace",
        start_new_session=True,
    ) as process:
        reader = threading.Thread(target=log.extend, args=[process.stdout])
        reader.start()
        try:
            reader.join(deadline - time.monotonic())
            if reader.is_alive():
                raise StageFailed(f"{stage.name} timed out after {settings.JOB_TIMEOUT} seconds.")
            process.wait()
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            reader.join()
            run.log += "".join(line for line in log if not line.startswith(COUNTERS_PREFIX))
    if process.returncode < 0:
        raise StageFailed(f"{stage.name} was killed by {signal.Signals(-process.returncode).name}.")
    reports = [line for line in log if line.startswith(COUNTERS_PREFIX)]
    if process.returncode or not reports:
        raise StageFailed(f"{stage.name} failed: {log[-1].strip() if log else 'no output'}")
    return json.loads(reports[-1].removeprefix(COUNTERS_PREFIX))
