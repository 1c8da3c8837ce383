"""Finds and ends a cluster's processes, which outlive the command that started them."""

import os
import signal
from contextlib import suppress
from pathlib import Path

from .host import wait_until

PROC = Path("/proc")
_LISTEN = "0A"


def working_dir(pid: int) -> Path | None:
    """None once the process has ended, even if its parent has not collected it."""
    try:
        return (PROC / str(pid) / "cwd").readlink()
    except OSError:
        return None


def listening_ports(pid: int) -> set[int]:
    """In the process's network. A probe from outside it would reach only the gateway."""
    try:
        rows = [row.split() for row in (PROC / str(pid) / "net/tcp").read_text().splitlines()[1:]]
    except OSError:
        return set()
    return {int(local.partition(":")[2], 16) for _, local, _, state, *_ in rows if state == _LISTEN}


def kill(pid: int) -> None:
    with suppress(ProcessLookupError):
        os.kill(pid, signal.SIGKILL)
    # The main thread goes first; ports and file locks are held until the last one does.
    wait_until(lambda: working_dir(pid) is None and _thread_count(pid) <= 1, seconds=10)


def containers_under(folder: Path) -> list[int]:
    """Containers run in sessions of their own, so they survive their NodeManager."""
    pids = (int(entry.name) for entry in PROC.iterdir() if entry.name.isdigit())
    return [pid for pid in pids if _is_container(pid, folder)]


def _is_container(pid: int, folder: Path) -> bool:
    directory = working_dir(pid)
    if directory is None or not directory.is_relative_to(folder):
        return False
    try:
        return b"CONTAINER_ID=" in (PROC / str(pid) / "environ").read_bytes()
    except OSError:
        return False


def _thread_count(pid: int) -> int:
    try:
        return len(list((PROC / str(pid) / "task").iterdir()))
    except OSError:
        return 0
