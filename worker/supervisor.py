"""Keeps a set of processes running until told to stop."""

import ctypes
import logging
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress

_GRACE_SECONDS = 5
# A process that fails this soon after the site starts is set up wrongly; restarts would only loop.
_STARTUP_SECONDS = 20
_SECONDS_BETWEEN_STARTS = 5
_PR_SET_PDEATHSIG = 1

logger = logging.getLogger(__name__)


class CouldNotStart(Exception):
    pass


def supervise(
    commands: Mapping[str, Sequence[str]],
    needed: Collection[str],
    each_second: Callable[[], Sequence[str] | None],
) -> None:
    """Run the commands, restarting any that dies, until SIGINT, SIGTERM or SIGHUP.

    Raises CouldNotStart if one that is `needed` fails at once.
    `each_second` may give a further command, which runs once and may fail.
    """
    stopping = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *_: stopping.set())
    running: dict[str, subprocess.Popen[bytes]] = {}
    errands: list[subprocess.Popen[bytes]] = []
    next_start: dict[str, float] = {}
    startup_ends = time.monotonic() + _STARTUP_SECONDS
    try:
        while not stopping.is_set():
            for name, command in commands.items():
                if process := running.get(name):
                    if (code := process.poll()) is None:
                        continue
                    _kill_group(running.pop(name))
                    if code > 0 and name in needed and time.monotonic() < startup_ends:
                        raise CouldNotStart(f"The {name} exited with code {code} as it started.")
                    logger.warning("The %s exited with code %s; restarting it.", name, code)
                if time.monotonic() >= next_start.get(name, 0):
                    running[name] = _start(command)
                    next_start[name] = time.monotonic() + _SECONDS_BETWEEN_STARTS
            errands = [process for process in errands if process.poll() is None]
            if errand := each_second():
                errands.append(_start(errand))
            stopping.wait(1)
    finally:
        _stop([*running.values(), *errands])


def _start(command: Sequence[str]) -> subprocess.Popen[bytes]:
    prctl = ctypes.CDLL(None).prctl if sys.platform == "linux" else None

    def end_with_parent() -> None:
        """Even a supervisor killed with SIGKILL must leave nothing holding the port."""
        if prctl:
            prctl(_PR_SET_PDEATHSIG, signal.SIGTERM)

    return subprocess.Popen(
        command, stdin=subprocess.DEVNULL, process_group=0, preexec_fn=end_with_parent
    )


def _stop(processes: list[subprocess.Popen[bytes]]) -> None:
    for process in processes:
        process.terminate()
    deadline = time.monotonic() + _GRACE_SECONDS
    for process in processes:
        with suppress(subprocess.TimeoutExpired):
            process.wait(max(0, deadline - time.monotonic()))
        _kill_group(process)


def _kill_group(process: subprocess.Popen[bytes]) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()
