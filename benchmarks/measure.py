"""What every benchmark needs: a scratch site, and the time and memory of a command."""

import os
import subprocess
import sys
import tempfile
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


# A child starts with its parent's peak memory, so a small process in between does the measuring.
_METER = """
import os, sys, time
started = time.perf_counter()
_, status, used = os.wait4(os.posix_spawnp(sys.argv[2], sys.argv[2:], os.environ), 0)
with open(sys.argv[1], "w") as file:
    print(time.perf_counter() - started, used.ru_utime + used.ru_stime, used.ru_maxrss, file=file)
sys.exit(os.waitstatus_to_exitcode(status))
"""


def measure(command: Sequence[object], output: Path | None = None) -> Cost:
    with (output or Path(os.devnull)).open("wb") as file, tempfile.NamedTemporaryFile("r") as used:
        meter = [sys.executable, "-S", "-c", _METER, used.name]
        subprocess.run([*meter, *map(str, command)], stdout=file, cwd=ROOT, check=True)
        seconds, cpu_seconds, peak_kb = map(float, used.read().split())
    return Cost(seconds, cpu_seconds, peak_kb / 1024)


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
