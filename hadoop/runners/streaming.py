"""mrjob's Hadoop runner, for a job whose files the worker has already put in HDFS.

The stock runner starts a dozen JVMs a job to check, upload and remove files one by one,
and leaves its application running when it is stopped.
"""

import re
import subprocess
import threading
from collections.abc import Iterator
from typing import Any, ClassVar

from mrjob.hadoop import HadoopJobRunner
from mrjob.logs.step import _interpret_hadoop_jar_command_stderr

from hadoop.reports import report
from hadoop.task import pack_arguments

# The job's id is logged before it is submitted, and is the application's under another name.
_ID = re.compile(rb"(?:tokens for job: job|Submitted application application)_(\d+_\d+)")
_CAUSE = re.compile(rb"(?:^Error: |^Caused by: |Error Launching job : |Exception in thread )(.+)")
_ENDING = re.compile(rb"failed with state .+")
# Killed by YARN's check or by the kernel's, or the JVM's heap is full.
_OUTGROWN = re.compile(
    rb"beyond (the '\w+'|\w+) memory limit|subprocess failed with code 137"
    rb"|Java heap space|GC overhead limit"
)
_MOST_MEMORY = re.compile(rb"maxContainerCapability: ?<memory:(\d+)")


class HadoopError(Exception):
    pass


class PreparedRunner(HadoopJobRunner):
    _current: ClassVar["PreparedRunner | None"] = None

    def __init__(self, task: list[str], caches: list[str], yarn: str, **options: Any) -> None:
        super().__init__(**options)
        self._task, self._caches, self._yarn = task, caches, yarn
        self._application = ""
        self._cause = b""
        self._client: subprocess.Popen[bytes] | None = None
        self._client_read = threading.Event()
        self._turn = threading.Lock()
        PreparedRunner._current = self

    @classmethod
    def abort(cls) -> None:
        if not (self := cls._current):
            return
        # Never released: this process must neither start a step nor end before the kill is done.
        self._turn.acquire()
        if self._client:
            self._client.kill()
            self._client_read.wait(5)
        if self._application:
            kill = [self._yarn, "application", "-kill", self._application]
            subprocess.run(kill, stdin=subprocess.DEVNULL, capture_output=True, timeout=60)

    def get_hadoop_version(self) -> str:
        """Asked only to choose between the option names of Hadoop 1 and of its successors."""
        return "3"

    def _run(self) -> None:
        self._run_job_in_hadoop()

    def _jobconf_for_step(self, step_num: int) -> dict[str, str]:
        jobconf: dict[str, str] = super()._jobconf_for_step(step_num)
        if "reducer" not in self._get_step(step_num):
            jobconf["mapreduce.job.reduces"] = "0"
        return jobconf

    def _upload_args(self) -> list[str]:
        return self._caches

    def _script_args_for_step(self, step_num: int, mrc: str, input_manifest: Any = False) -> Any:
        command = [*self._task, pack_arguments(self._args_for_task(step_num, mrc))]
        return [*command, "whole"] if input_manifest and mrc == "mapper" else command

    def _uses_input_manifest(self) -> bool:
        """Whole files reach their mappers as any input does: see hadoop.task."""
        return False

    def _run_hadoop(self, hadoop_args: list[str], env: dict[str, str], record_callback: Any) -> Any:
        """Without mrjob's terminal, which would take the client out of this process group."""
        with self._turn:
            self._client_read.clear()
            client = self._client = subprocess.Popen(
                hadoop_args,
                env=env,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
            )
        found = _interpret_hadoop_jar_command_stderr(self._watched_lines(client), record_callback)
        self._client_read.set()
        with self._turn:
            if status := client.wait():
                raise HadoopError(self._cause.decode(errors="replace") or f"status {status}")
        return status, found

    def _watched_lines(self, client: subprocess.Popen[bytes]) -> Iterator[bytes]:
        for line in client.stdout or ():
            if _OUTGROWN.search(line):
                report(outgrown=line.decode(errors="replace").strip()[:400])
            elif match := _MOST_MEMORY.search(line):
                report(most_memory=int(match[1]))
            if match := _ID.search(line):
                self._application = f"application_{match[1].decode()}"
                report(application=self._application)
            # That one is followed by a deeper cause which no longer names the program.
            elif b"Cannot run program" not in self._cause and (match := _CAUSE.search(line)):
                self._cause = match[1]
            elif not self._cause and (match := _ENDING.search(line)):
                self._cause = match[0]
            yield line

    def _log_counters(self, *_: Any) -> None:
        """They are reported whole."""
