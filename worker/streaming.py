"""Runs stages on a cluster through Hadoop Streaming, and fetches their part files."""

import math
import shlex
import sys
import time
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import Error

from blogrec.core.models import Run
from blogrec.core.registry import Stage, Workspace, files_under
from hadoop.base import COUNTER_GROUP
from worker import cluster, lease, task_memory
from worker.cluster import ClusterDown, ClusterError
from worker.hdfs import RunFiles
from worker.interpreter import Interpreter
from worker.stages import Counters, Runner, StageFailed

# Less input than this is not worth another mapper's start.
_BYTES_PER_MAPPER = 4 * 2**20
# A task has one core. A thread for each of the node's would count against its memory.
_THREAD_COUNTS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "POLARS_MAX_THREADS")
# Later stages and the owner read part files as they lie in HDFS.
_PLAIN_OUTPUT = {"mapreduce.output.fileoutputformat.compress": "false"}


class _Outgrown(Exception):
    """A task ran out of memory."""


class _TooMuchAsked(Exception):
    """No node gives a task that much memory."""


class StreamingRunner(Runner):
    def __init__(self, run: Run, workspace: Workspace, stages: Sequence[Stage]) -> None:
        super().__init__(run, workspace, stages)
        self._files = RunFiles(run, workspace)
        self._code = workspace.scratch / "code.zip"
        self._in_hdfs = self._published = False
        self._next_check = math.inf
        self._python = [sys.executable]
        # What every task gets, as URI#NAME.
        self._archives: list[str] = []
        self._plain_files: list[str] = []
        self._most_memory = sys.maxsize

    def publish(self) -> None:
        with self._noting_outage():
            for stage in self.stages:
                if path := stage.keep_in_hdfs:
                    self._files.keep(stage.name, path)
        self._published = True

    def close(self) -> None:
        if self._in_hdfs:
            try:
                self._files.remove(leftovers=self._published and lease.is_held(self.run))
            except ClusterError as error:
                self.run.log += f"Left in HDFS for the next run to remove: {error}\n"

    def _produce_output(self, stage: Stage) -> Counters:
        with self._noting_outage():
            if not self._in_hdfs:
                self._prepare()
            self._upload(stage)
            counters = self._submit_until_it_fits(stage)
            self._files.fetch(stage.name, self.workspace.output(stage.name))
        return counters

    @contextmanager
    def _noting_outage(self) -> Iterator[None]:
        try:
            yield
        except ClusterDown:
            # Tidying up would only wait for it again.
            self._in_hdfs = False
            raise

    def _prepare(self) -> None:
        cluster.streaming_jar()
        self._files.create()
        self._in_hdfs = True
        self._kill_stray_application()
        modules = {stage.job_class.partition(":")[0] for stage in self.stages}
        self._provide_python(_pack_code(self._code, modules))

    def _kill_stray_application(self) -> None:
        """A job kills its own when the worker dies, unless it was killed along with the worker."""
        earlier = Run.objects.filter(job=self.run.job, runner="hadoop", pk__lt=self.run.pk)
        for state, applications in earlier.values_list("state", "applications"):
            if applications:
                if state == Run.State.FAILED:
                    cluster.kill(applications[-1])
                return

    def _provide_python(self, code: Iterable[Path]) -> None:
        if archive := settings.HADOOP_ARCHIVE:
            if "://" not in archive:
                self._files.upload_lasting([Path(archive).absolute()])
                archive = str(self._files.uri(Path(archive).absolute()))
            self._archives.append(f"{archive}#environment")
            self._python = ["environment/bin/python"]
        if settings.HADOOP_PYTHON:
            self._python = shlex.split(settings.HADOOP_PYTHON)
        elif not archive and sys.platform == "linux":
            self._plain_files.append(f"{self._files.upload_python(Interpreter(code))}#python.tar")
            self._python = ["sh", "code/hadoop/python.sh"]

    def _upload(self, stage: Stage) -> None:
        """Send the stage's files, with any of later stages that exist."""
        whole = stage.input_files() if stage.whole_files else []
        lasting = [file for file in whole if not file.is_relative_to(self.workspace.root)]
        self._files.upload_lasting(lasting, whole=True)
        wanted = [self._code, *_needs(stage)]
        unmade = self.workspace.output(stage.name).parent
        for later in self.stages:
            wanted += [p for p in _needs(later) if p.exists() and not p.is_relative_to(unmade)]
        self._files.upload(wanted, whole)

    def _submit_until_it_fits(self, stage: Stage) -> Counters:
        """No estimate foresees every input, nor knows how much the cluster gives a task."""
        needed = task_memory.raised_before(self.run.job, stage)
        wanted = max(task_memory.estimate(stage), needed)
        while True:
            asked = min(wanted, self._most_memory)
            try:
                counters = self._submit(stage, asked)
                break
            except _Outgrown as error:
                self.run.log += f"{stage.name} needs more than {asked} MB a task. {error}\n"
                if asked == self._most_memory:
                    raise StageFailed(
                        f"{stage.name} needs more than the {asked} MB that this cluster gives a "
                        "task. Raise yarn.scheduler.maximum-allocation-mb."
                    ) from None
                wanted = needed = 2 * asked
            except _TooMuchAsked:
                self.run.log += f"This cluster gives a task {self._most_memory} MB at most.\n"
        if needed:
            ours = counters[-1].setdefault(COUNTER_GROUP, {})
            ours[task_memory.RAISED_COUNTER] = min(needed, asked)
        return counters

    def _submit(self, stage: Stage, megabytes: int) -> Counters:
        shipped = {name: f"shipped-{name}{path.suffix}" for name, path in stage.shipped.items()}
        reducers = 1 if stage.single_task else settings.HADOOP_REDUCERS
        jobconf = self._jobconf(stage, reducers) | task_memory.jobconf(megabytes)
        uri = self._files.whole_uri if stage.whole_files else self._files.uri
        arguments = [
            *("--runner=hadoop", "--cleanup=LOCAL_TMP", "--no-read-logs"),
            f"--hadoop-bin={shlex.quote(cluster.program('hadoop'))}",
            f"--hadoop-streaming-jar={cluster.streaming_jar()}",
            f"--hadoop-tmp-dir={self._files.folder}/steps",
            f"--output-dir={self._files.new_output(stage.name)}",
            "--cmdenv=PYTHONPATH=code",
            *(f"--cmdenv={name}=1" for name in _THREAD_COUNTS),
            *(f"--jobconf={key}={value}" for key, value in jobconf.items()),
            f"--partitions={max(stage.partitions, reducers)}",
            *(f"--{name}={link}" for name, link in shipped.items()),
            *(str(uri(file)) for file in stage.input_files()),
        ]
        options = {
            "task": [*self._python, "-m", "hadoop.task", stage.job_class],
            "caches": self._cache_arguments(stage, shipped),
            "yarn": cluster.program("yarn"),
        }
        earlier = len(self.run.applications)
        self._next_check = time.monotonic() + cluster.ANSWER_SECONDS
        try:
            return self._launch(
                stage, arguments, "hadoop.runners.streaming:PreparedRunner", options
            )
        except StageFailed as error:
            if time.monotonic() > self.deadline:
                raise
            cluster.require_masters()
            raise self._explained(stage, error, self.run.applications[earlier:]) from None

    def _jobconf(self, stage: Stage, reducers: int) -> dict[str, object]:
        size = sum(file.stat().st_size for file in stage.input_files())
        unsplit = {"mapreduce.input.fileinputformat.split.minsize": 2**60}
        return {
            "mapreduce.job.name": f"blogrec {self.run} {stage.name}",
            "mapreduce.job.queuename": settings.HADOOP_QUEUE,
            # Hadoop adds mappers for each file and each HDFS block.
            "mapreduce.job.maps": min(size // _BYTES_PER_MAPPER + 1, reducers),
            "mapreduce.job.reduces": reducers,
            # A kernel may compute for long without a word; the run has its own time limit.
            "mapreduce.task.timeout": settings.JOB_TIMEOUT * 1000 + 60_000,
            **_PLAIN_OUTPUT,
            # Each setting becomes a variable, and a list of many inputs is too long for one.
            "stream.jobconf.truncate.limit": 20_000,
            **(unsplit if stage.whole_files else {}),
        }

    def _cache_arguments(self, stage: Stage, shipped: Mapping[str, str]) -> list[str]:
        """What YARN puts in each task's folder, and under which names."""
        archives = [f"{self._files.uri(self._code)}#code", *self._archives]
        files = [f"{self._files.uri(stage.shipped[name])}#{link}" for name, link in shipped.items()]
        files += self._plain_files
        return ["-archives", ",".join(archives), *(["-files", ",".join(files)] if files else [])]

    def _watch(self, stage: Stage, facts: Mapping[str, Any]) -> None:
        application = facts.get("application")
        if application and application not in self.run.applications:
            self.run.applications.append(application)
            # The job can go on through a restart of the database.
            with suppress(Error):
                self.run.save(update_fields=["applications"])
        super()._watch(stage, facts)
        # At once, since YARN would only try the task again with the same memory.
        if "outgrown" in facts:
            raise _Outgrown(facts["outgrown"])
        if facts.get("most_memory", self._most_memory) < self._most_memory:
            self._most_memory = facts["most_memory"]
            raise _TooMuchAsked
        if time.monotonic() > self._next_check:
            cluster.require_masters()
            self._next_check = time.monotonic() + cluster.ANSWER_SECONDS

    def _explained(self, stage: Stage, error: StageFailed, submitted: list[str]) -> StageFailed:
        """Streaming itself says no more than that a subprocess failed."""
        if not submitted or "Failed to submit" in str(error):
            return error
        # It still runs if only its client died.
        cluster.kill(submitted[-1])
        if traceback := cluster.task_traceback(submitted[-1]):
            self.run.log += f"{traceback}\n"
            cause = traceback.splitlines()[-1]
            return StageFailed(f"{stage.name} failed in {submitted[-1]}: {cause}")
        return error


def _needs(stage: Stage) -> list[Path]:
    return [*stage.shipped.values(), *([] if stage.whole_files else stage.input_files())]


def _pack_code(archive: Path, job_modules: set[str]) -> list[Path]:
    """The `hadoop` package with its data files, and any job that is written outside it."""
    package = files_under(settings.CODE_ROOT / "hadoop")
    files = {path.relative_to(settings.CODE_ROOT).as_posix(): path for path in package}
    for module in job_modules:
        if not module.startswith("hadoop.") and (spec := find_spec(module)) and spec.origin:
            files[f"{module.replace('.', '/')}.py"] = Path(spec.origin)
    with zipfile.ZipFile(archive, "w", strict_timestamps=False) as packed:
        for name, path in files.items():
            packed.write(path, name)
    return list(files.values())
