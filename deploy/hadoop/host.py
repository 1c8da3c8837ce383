"""What every local server needs from this machine: a cache folder, ports, locks and patience."""

import fcntl
import os
import random
import socket
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

LOOPBACK = "127.0.0.1"
# Below the kernel's ephemeral range, so no outgoing connection takes a stopped server's port.
SERVER_PORTS = range(20000, 32000)


class SetupError(Exception):
    """A server could not be installed, started or found. The message names the cause."""


def cache_dir() -> Path:
    if chosen := os.environ.get("BLOGREC_TOOLS_DIR"):
        return Path(chosen).expanduser().resolve()
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "blogrec"


def free_ports(count: int) -> list[int]:
    ports: list[int] = []
    # SystemRandom, because test processes that share a seed would all pick the same ports.
    for port in random.SystemRandom().sample(SERVER_PORTS, len(SERVER_PORTS)):
        with socket.socket() as probe:
            try:
                probe.bind((LOOPBACK, port))
            except OSError:
                continue
        ports.append(port)
        if len(ports) == count:
            return ports
    raise SetupError(f"fewer than {count} free ports on {LOOPBACK}")


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        probe.settimeout(1)
        return probe.connect_ex((LOOPBACK, port)) == 0


def wait_until(condition: Callable[[], bool], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.1)
    return True


@contextmanager
def exclusive_lock(path: Path) -> Iterator[None]:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w") as lock_file:
        fcntl.flock(lock_file, fcntl.LOCK_EX)
        yield


def run_logged(
    purpose: str, command: Sequence[str | Path], log: Path, env: dict[str, str] | None = None
) -> None:
    with log.open("ab") as output:
        finished = subprocess.run(
            command, stdin=subprocess.DEVNULL, stdout=output, stderr=output, env=env, check=False
        )
    if finished.returncode != 0:
        raise SetupError(f"{purpose} failed with status {finished.returncode}: see {log}")
