"""What importing any kind of log needs: the file's bytes, a turn to write, and a word on faults."""

import fcntl
import gzip
import io
import shutil
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from django.db import transaction

from blogrec.core.files import BadInput
from blogrec.core.progress import progress

PROBLEMS_SHOWN = 5
# A file that starts with this many bad lines is not read to its end.
HOPELESS = 100_000
LONGEST_LINE = 65_536
_GZIP_MARK = b"\x1f\x8b"

# Line number and cause.
Problem = tuple[int, str]


@contextmanager
def opened_log(
    path: Path,
) -> Iterator[tuple[io.BufferedReader | gzip.GzipFile, Callable[[], None]]]:
    """The file, unpacked if it is gzipped, and a function that moves its progress bar."""
    with (
        path.open("rb") as raw,
        progress(None, "Reading", total=path.stat().st_size, unit="B", unit_scale=True) as bar,
    ):

        def show_progress() -> None:
            if raw.seekable():
                bar.update(raw.tell() - bar.n)

        source = gzip.GzipFile(fileobj=raw) if raw.peek(2).startswith(_GZIP_MARK) else raw
        try:
            yield source, show_progress
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise BadInput(f"the gzip file is damaged or cut short ({error}).") from error


@contextmanager
def sole_import(folder: Path) -> Iterator[Path]:
    """Imports take turns, since each must see what the last one added. Gives a scratch folder."""
    scratch = folder / "incoming"
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "import.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        shutil.rmtree(scratch, ignore_errors=True)
        scratch.mkdir()
        try:
            yield scratch
        finally:
            shutil.rmtree(scratch, ignore_errors=True)


def remove_on_commit(files: Sequence[Path]) -> None:
    for path in files:
        transaction.on_commit(partial(path.unlink, missing_ok=True))


def problem_notes(problems: Sequence[Problem], bad_lines: int) -> Iterator[str]:
    yield from (f"  line {line}: {cause}" for line, cause in problems)
    if untold := bad_lines - len(problems):
        yield f"  and {untold:,} more"
