"""Running a plan's stages, each as a subprocess, and checking what they wrote."""

import json
import os
import signal
import time
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from django.conf import settings

from blogrec.core.models import Run
from blogrec.core.registry import Stage, Workspace
from hadoop.base import COUNTER_GROUP, LINES_COUNTER
from hadoop.parts import verify_parts
from hadoop.reports import reported
from worker.children import Child

_LOG_LINES = 200
_LOG_LINE_LENGTH = 2000
# Each holds a whole file's work in memory.
_MOST_PROCESSES = 8

# For each step of a stage: group -> name -> count.
Counters = list[dict[str, dict[str, int]]]


class StageFailed(Exception):
    pass


def file_version(path: Path) -> str:
    """Stands for the content of a file that is too big to read on every run."""
    facts = path.stat()
    return f"{path} {facts.st_size} {facts.st_mtime_ns}"


class Runner(ABC):
    """Serves one run."""

    def __init__(self, run: Run, workspace: Workspace, stages: Sequence[Stage]) -> None:
        self.run, self.workspace, self.stages = run, workspace, stages
        self.deadline = time.monotonic() + settings.JOB_TIMEOUT

    def run_stage(self, stage: Stage) -> None:
        output = self.workspace.output(stage.name)
        for folder in (output, self.workspace.scratch):
            folder.mkdir(parents=True, exist_ok=True)
        if stage.input_files():
            steps = self.run.counters[stage.name] = self._produce_output(stage)
            verify_parts(output, steps[-1].get(COUNTER_GROUP, {}).get(LINES_COUNTER, 0))

    def publish(self) -> None:  # noqa: B027
        """Called once the results are loaded, just before they go live."""

    def close(self) -> None:  # noqa: B027
        """Called however the run ends."""

    @abstractmethod
    def _produce_output(self, stage: Stage) -> Counters: ...

    def _watch(self, stage: Stage, facts: Mapping[str, Any]) -> None:
        """Called at least once a second with what the job has reported; raises to stop it."""
        if time.monotonic() > self.deadline:
            raise StageFailed(f"{stage.name} timed out after {settings.JOB_TIMEOUT} seconds.")

    def _launch(
        self,
        stage: Stage,
        arguments: Sequence[str],
        runner: str,
        options: Mapping[str, object],
        env: Mapping[str, str] | None = None,
    ) -> Counters:
        arguments = [
            *("--no-conf", "--no-check-input-paths", f"--local-tmp-dir={self.workspace.scratch}"),
            *(f"--{name}={value}" for name, value in stage.options.items()),
            *arguments,
        ]
        # A file, since a command line has no room for thousands of inputs.
        request = self.workspace.scratch / f"{stage.name}.json"
        job = {"job": stage.job_class, "arguments": arguments}
        request.write_text(json.dumps(job | {"runner": runner, "options": options}))
        log: deque[str] = deque(maxlen=_LOG_LINES)
        facts: dict[str, Any] = {}
        try:
            with Child("hadoop.launch", [request], env) as child:
                if stage.low_priority and self.run.in_background:
                    child.lower_priority()
                for line in child.lines():
                    if news := reported(line):
                        facts |= news
                    elif line.strip():
                        log.append(line[:_LOG_LINE_LENGTH].rstrip())
                    self._watch(stage, facts)
        finally:
            self.run.log += "".join(f"{line}\n" for line in log)
        if child.status < 0:
            raise StageFailed(f"{stage.name} was killed by {signal.Signals(-child.status).name}.")
        if child.status or "counters" not in facts:
            cause = facts.get("error") or (log[-1] if log else "no output")
            raise StageFailed(f"{stage.name} failed: {cause}")
        return facts["counters"]


class LocalRunner(Runner):
    """One process whose kernels use every core, or for whole files a process a core."""

    def _produce_output(self, stage: Stage) -> Counters:
        inputs, cores = stage.input_files(), os.cpu_count() or 1
        processes = min(cores, len(inputs), _MOST_PROCESSES) if stage.whole_files else 1
        # Twice a fair share, so that the last files still fill the machine.
        threads = min(cores, 2 * cores // processes)
        arguments = [
            *("--runner=inline", "--num-cores=1"),
            f"--output-dir={self.workspace.output(stage.name)}",
            *(f"--threads={threads}", f"--partitions={stage.partitions}"),
            *(f"--{name}={path}" for name, path in stage.shipped.items()),
            *map(str, inputs),
        ]
        return self._launch(
            stage,
            arguments,
            "hadoop.runners.local:ForkingRunner",
            {"processes": processes},
            {"POLARS_MAX_THREADS": str(threads)},
        )
