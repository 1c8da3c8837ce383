"""Temporary folders of a backup. The next backup removes those that a killed one left."""

import fcntl
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_LOCK = ".lock"


@contextmanager
def folder_in(parent: Path, prefix: str) -> Iterator[Path]:
    for lock in parent.glob(f"{prefix}*/{_LOCK}"):
        # A living backup holds its lock.
        with suppress(OSError), lock.open("r+") as file:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            shutil.rmtree(lock.parent)
    with tempfile.TemporaryDirectory(prefix=prefix, dir=parent) as name:
        folder, unnamed = Path(name, "files"), Path(name, "locking")
        with unnamed.open("w") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            unnamed.rename(unnamed.with_name(_LOCK))
            folder.mkdir()
            yield folder
