"""Keeps a set of processes running until told to stop."""

import logging
import os
import signal
import subprocess
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress

_GRACE_SECONDS = 5
# A process that dies sooner than this is broken, and restarting it would only loop.
_STARTUP_SECONDS = 5

logger = logging.getLogger(__name__)


class CouldNotStart(Exception):
    pass


def supervise(commands: Mapping[str, Sequence[str]], each_second: Callable[[], None]) -> None:
    """Run the commands, restarting any that dies, until SIGINT, SIGTERM or SIGHUP."""
    stopping = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *_: stopping.set())
    running: dict[str, subprocess.Popen[bytes]] = {}
    started: dict[str, float] = {}
    try:
        while not stopping.is_set():
            for name, command in commands.items():
                if process := running.get(name):
                    if (code := process.poll()) is None:
                        continue
                    _kill_group(process)
                    if code > 0 and time.monotonic() - started[name] < _STARTUP_SECONDS:
                        raise CouldNotStart(f"The {name} exited with code {code} as it started.")
                    logger.warning("The %s exited with code %s; restarting it.", name, code)
                running[name] = subprocess.Popen(command, stdin=subprocess.DEVNULL, process_group=0)
                started[name] = time.monotonic()
            each_second()
            stopping.wait(1)
    finally:
        _stop(list(running.values()))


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
