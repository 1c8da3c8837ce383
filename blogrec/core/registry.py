"""What a job declares, and the list of all jobs. An app registers its own in `jobs.py`."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from django.conf import settings

from blogrec.core.models import Run

J = TypeVar("J", bound=type["Job"])


def files_under(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    found = (file for file in path.rglob("*") if "__pycache__" not in file.parts)
    return sorted(file for file in found if file.is_file())


@dataclass(frozen=True)
class Workspace:
    """One run's folder. The input is deleted after the run; the rest goes with its results."""

    root: Path

    @classmethod
    def of(cls, job: str, run_id: int) -> "Workspace":
        return cls(settings.JOB_FOLDER / job / str(run_id))

    @property
    def input(self) -> Path:
        return self.root / "input"

    @property
    def scratch(self) -> Path:
        return self.root / "scratch"

    def output(self, stage: str) -> Path:
        return self.root / "output" / stage


@dataclass(frozen=True)
class Stage:
    """One MapReduce job. Its part files go to `Workspace.output(name)`."""

    name: str
    # A hadoop.base.BlockJob as "module:Class", so that declaring it imports no kernels.
    job_class: str
    # Files, or folders of files. Those outside the workspace are read in place, and count as
    # unchanged while their path, size and time of change are.
    inputs: Sequence[Path]
    options: Mapping[str, object] = field(default_factory=dict)
    # Option name -> a folder that every task can read, such as an earlier stage's output.
    shipped: Mapping[str, Path] = field(default_factory=dict)
    # The fewest reduce keys that keep each task small; a cluster may use more.
    partitions: int = 1
    # For a job that reduces by one key: a cluster starts one reducer, not several idle ones.
    single_task: bool = False
    # Each input file goes whole to the job's `mapper_raw(path, uri)`, in a task of its own.
    whole_files: bool = False
    # On Hadoop, the HDFS folder that keeps the part files of the last successful run.
    # A relative path starts at HADOOP_ROOT.
    keep_in_hdfs: str = ""
    # When the worker runs it on this machine, pages and other jobs get the processor first.
    low_priority: bool = False
    # What Python takes in one task on a small input. A cluster is asked for more as that grows.
    memory_mb: int = 1024

    def input_files(self) -> list[Path]:
        return [file for path in self.inputs for file in files_under(path)]


@dataclass(frozen=True)
class Plan:
    stages: Sequence[Stage]
    records: int
    # Stored as Run.details. A run is skipped when this, the stages and the input are unchanged.
    details: dict[str, Any] = field(default_factory=dict)
    # If set, it alone says whether anything changed, in place of the plan and the input.
    fingerprint: str = ""
    # For a job that works in slices: the records left for the next run, which follows at once.
    records_left: int = 0
    # The live results are current, or the export has made them so. The run is skipped.
    keeps_live_run: bool = False


class Job(ABC):
    name: str
    interval: int
    algorithms: Sequence[str] = ()
    # Jobs whose results this one reads. The `run_job` command finishes them first. A scheduled
    # run takes what they have so far, and another is asked for when they finish.
    needs: Sequence[str] = ()

    @abstractmethod
    def export(self, run: Run, workspace: Workspace, algorithm: str | None) -> Plan:
        """Write the input into the workspace, and say what to run on it."""

    @abstractmethod
    def load(self, run: Run, workspace: Workspace) -> int:
        """Store the part files under the run's id, in short transactions; count the records."""

    @abstractmethod
    def discard(self, keep: Collection[int]) -> None:
        """Delete what every other run stored."""

    def runs_in_use(self, live: Run) -> set[int]:
        """The runs whose results the live run serves."""
        return {live.pk}

    def refresh(self) -> None:  # noqa: B027
        """Called every 5 seconds to keep results current between runs; safe to run twice."""


JOBS: dict[str, Job] = {}


def register(job_class: J) -> J:
    JOBS[job_class.name] = job_class()
    return job_class
