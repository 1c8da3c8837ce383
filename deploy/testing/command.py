"""Runs the user's command, and turns signals into an orderly end."""

import signal
import subprocess
import sys
from contextlib import suppress
from types import FrameType
from typing import NoReturn

ENDING_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
GRACE_SECONDS = 15
# Ctrl-C reaches the command too, and a second signal would cut its teardown short.
CTRL_C_HEAD_START_SECONDS = 5


class Interrupted(BaseException):
    def __init__(self, signal_number: int) -> None:
        self.signal_number = signal_number


def raise_on_signals() -> None:
    def interrupt(signal_number: int, _: FrameType | None) -> NoReturn:
        ignore_signals()
        raise Interrupted(signal_number)

    for ending in ENDING_SIGNALS:
        signal.signal(ending, interrupt)


def ignore_signals() -> None:
    """Nothing may interrupt the clean-up, or a server would be left running."""
    for ending in ENDING_SIGNALS:
        signal.signal(ending, signal.SIG_IGN)


def run(command: list[str], environment: dict[str, str]) -> int:
    """Return the command's exit status as a shell would report it."""
    try:
        process = subprocess.Popen(command, env=environment)
    except OSError as error:
        print(f"error: cannot run {command[0]}: {error.strerror}", file=sys.stderr)
        return 127 if isinstance(error, FileNotFoundError) else 126
    try:
        status = process.wait()
    except Interrupted as interruption:
        with suppress(subprocess.TimeoutExpired):
            if interruption.signal_number == signal.SIGINT:
                process.wait(CTRL_C_HEAD_START_SECONDS)
        process.terminate()
        with suppress(subprocess.TimeoutExpired):
            process.wait(GRACE_SECONDS)
        process.kill()
        process.wait()
        raise
    return status if status >= 0 else 128 - status
