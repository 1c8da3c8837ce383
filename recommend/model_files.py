"""Arrays that every request needs whole. Each is an .npz file in the folder of its run."""

import logging
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar
from uuid import uuid4

import numpy as np

from blogrec.core.models import JobState
from blogrec.core.registry import Workspace
from hadoop.blocks import Block
from recommend.parts import JOB, Part

T = TypeVar("T")

_PARTS_WITH_FILES = ("content", "factors", "trends")
# Name -> the file's path, inode, size and time, and what was made of it. One version a name.
_loaded: dict[str, tuple[object, Any]] = {}

logger = logging.getLogger(__name__)


def path_of(run_id: int, name: str) -> Path:
    return Workspace.of(JOB, run_id).root / "model" / f"{name}.npz"


def exists(name: str, part: Part) -> bool:
    return name not in _PARTS_WITH_FILES or path_of(part.run, name).exists()


def save(run_id: int, name: str, arrays: Block) -> None:
    path = path_of(run_id, name)
    path.parent.mkdir(parents=True, exist_ok=True)
    # Whole or not at all, since requests may be reading the file that it replaces.
    partial = path.with_name(f"{name}-{uuid4().hex}.npz")
    try:
        np.savez(partial, allow_pickle=False, **arrays)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def read(part: Part, name: str) -> Block | None:
    """For the job, which has no use for a cache."""
    return _made(path_of(part.run, name), dict)


def load(part: Part | None, name: str, make: Callable[[Block], T]) -> T | None:
    """Read once a process. None, with word to the admin site, if it is missing or damaged."""
    if not part:
        return None
    path = path_of(part.run, name)
    version = None
    with suppress(OSError):
        status = path.stat()
        version = (path, status.st_ino, status.st_size, status.st_mtime_ns)
    if (known := _loaded.get(name)) and known[0] == version:
        return known[1]
    if (made := _made(path, make)) is not None:
        _loaded[name] = (version, made)
    return made


def _made(path: Path, make: Callable[[Block], T]) -> T | None:
    try:
        with path.open("rb") as file, np.load(file) as arrays:
            return make(dict(arrays))
    # Damage shows as any of many errors, from zipfile and from numpy.
    except Exception as error:
        _report(f"The model file {path} is missing or damaged ({error}).")
        return None


def _report(problem: str) -> None:
    untroubled = JobState.objects.filter(name=JOB, problem="")
    if untroubled.exists():
        logger.error(problem)
        untroubled.update(problem=f"{problem} Suggestions do without it until the next run.")
