"""What every benchmark needs: a scratch site, and the time and memory of a command."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parent.parent


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    # Of the largest single process, the command's children included.
    peak_mb: float

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s ({self.cpu_seconds:.1f} s CPU), peak {self.peak_mb:,.0f} MB"


def measure(command: Sequence[object], output: Path | None = None) -> Cost:
    with (output or Path(os.devnull)).open("wb") as file:
        started = time.perf_counter()
        process = subprocess.Popen([str(word) for word in command], stdout=file, cwd=ROOT)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, process.args)
    return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def blogrec(*arguments: object, output: Path | None = None) -> Cost:
    return measure([sys.executable, "manage.py", *arguments], output)


@contextmanager
def scratch_site() -> Iterator[Path]:
    """A migrated, empty site that this process and its commands use; gives its home."""
    with tempfile.TemporaryDirectory(prefix="blogrec-benchmark-") as home:
        os.environ |= {"BLOGREC_HOME": home, "DJANGO_SETTINGS_MODULE": "blogrec.settings"}
        blogrec("migrate", "--verbosity=0")
        yield Path(home)


def report(name: str, ours: float, peer: float, target: float) -> None:
    verdict = "met" if ours <= target * peer else "MISSED"
    print(f"{name}: {ours:.3g} / {peer:.3g} = {ours / peer:.2f}x (at most {target:g}x: {verdict})")
