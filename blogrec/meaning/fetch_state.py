"""Which model the owner wants, and how its fetch is going.

Kept in files, so that `fetch_model` works before the database exists.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

from django.conf import settings
from filelock import FileLock, Timeout


@dataclass(frozen=True)
class Attempt:
    """A fetch that has not succeeded: it is under way, has failed, or was killed."""

    source: str
    done_bytes: int = 0
    total_bytes: int = 0
    error: str = ""


def wanted_source() -> str:
    """The last one fetched, unless that was a folder which is gone."""
    try:
        source = _source_file().read_text().strip()
    except (OSError, ValueError):
        source = ""
    is_gone = Path(source).is_absolute() and not Path(source).is_dir()
    return source if source and not is_gone else settings.TEXT_MODEL


def request() -> None:
    """Ask the worker to fetch the wanted model."""
    _file("requested").touch()


def is_requested() -> bool:
    return (settings.MODEL_FOLDER / "requested").exists()


def take_request() -> bool:
    """True for one caller only."""
    try:
        _file("requested").unlink()
    except FileNotFoundError:
        return False
    return True


@contextmanager
def taking_turns() -> Iterator[None]:
    with FileLock(_file("lock")):
        yield


def is_under_way() -> bool:
    try:
        with FileLock(_file("lock"), timeout=0):
            return False
    except Timeout:
        return True


def last_attempt() -> Attempt | None:
    try:
        return Attempt(**json.loads((settings.MODEL_FOLDER / "attempt.json").read_bytes()))
    except (OSError, ValueError, TypeError):
        return None


def record(attempt: Attempt) -> None:
    draft = _file("attempt.new")
    draft.write_text(json.dumps(asdict(attempt)))
    draft.replace(_file("attempt.json"))


def record_success(source: str) -> None:
    _source_file().write_text(source)
    _file("attempt.json").unlink()


def _file(name: str) -> Path:
    settings.MODEL_FOLDER.mkdir(exist_ok=True)
    return settings.MODEL_FOLDER / name


def _source_file() -> Path:
    """Beside the model's folder, so that a backup has it."""
    return settings.MODEL_FOLDER.with_suffix(".source")
