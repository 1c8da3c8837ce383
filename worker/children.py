"""Subprocesses that end with the worker, however it ends. See hadoop.tether."""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Self

from django.conf import settings

# Time for a stopped job to kill its YARN application.
_GRACE_SECONDS = 20


class Child:
    """`python -m MODULE ARGUMENTS`, in a process group that is gone once the block is left."""

    def __init__(
        self, module: str, arguments: Sequence[str | Path], env: Mapping[str, str] | None = None
    ) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-m", module, *arguments],
            cwd=settings.CODE_ROOT,
            env={**(env or {}), **os.environ},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            errors="replace",
            # Not a session: Linux would schedule that apart, ignoring the worker's niceness.
            process_group=0,
        )
        self._lines: SimpleQueue[str | None] = SimpleQueue()
        threading.Thread(target=self._read, daemon=True).start()

    def lines(self) -> Iterator[str]:
        """The output as it comes, and an empty string after each silent second."""
        while True:
            try:
                line = self._lines.get(timeout=1)
            except Empty:
                line = ""
                # If it was killed, its own children would hold the pipe open.
                if self._process.poll() is not None:
                    self._kill_group()
            if line is None:
                self._process.wait()
                return
            yield line

    def lower_priority(self) -> None:
        with suppress(ProcessLookupError):
            os.setpriority(os.PRIO_PGRP, self._process.pid, min(os.nice(0) + 10, 19))

    @property
    def status(self) -> int:
        return self._process.returncode

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        try:
            if self._process.stdin:
                self._process.stdin.close()
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(_GRACE_SECONDS)
        finally:
            self._kill_group()
            self._process.wait()

    def _kill_group(self) -> None:
        # macOS answers with a PermissionError for a group of zombies.
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, signal.SIGKILL)

    def _read(self) -> None:
        if output := self._process.stdout:
            with output:
                for line in output:
                    self._lines.put(line)
        self._lines.put(None)
