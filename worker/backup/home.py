"""Which of the home's files a backup holds, and how a restore puts them in place."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from fnmatch import fnmatch
from pathlib import Path

from django.conf import settings

from worker import home_lock, reserve

# Databases are saved as rows; the rest is temporary, rebuilt by the running site, or fetched.
_LEFT_OUT = (
    *("*.sqlite3*", "beat-schedule*", "cache", "text-model", "tmp*"),
    *(home_lock.FILE_NAME, reserve.FILE_NAME),
)
_RUN_INPUTS = ("jobs/*/*/input", "jobs/*/*/scratch")


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """In the home, since renames work only within one file system."""
    with tempfile.TemporaryDirectory(dir=settings.HOME) as folder:
        yield Path(folder)


def is_backed_up(relative: Path) -> bool:
    database = Path(str(settings.DATABASES["default"]["NAME"])).resolve()
    return not (
        any(fnmatch(relative.parts[0], pattern) for pattern in _LEFT_OUT)
        or (len(relative.parts) == 4 and any(map(relative.match, _RUN_INPUTS)))
        or str(settings.HOME / relative) in (f"{database}{end}" for end in ("", "-wal", "-shm"))
    )


def pin_files(pins: Path) -> None:
    """Link the home's files into `pins`, where they outlast their deletion by the site."""
    for folder, subfolders, names in os.walk(settings.HOME, onerror=_unless_gone, followlinks=True):
        parent = Path(folder).relative_to(settings.HOME)
        subfolders[:] = [name for name in subfolders if is_backed_up(parent / name)]
        (pins / parent).mkdir(exist_ok=True)
        for name in names:
            source, pin = Path(folder, name), pins / parent / name
            if is_backed_up(parent / name) and source.is_file() and not os.path.lexists(pin):
                try:
                    pin.hardlink_to(source.resolve())
                except OSError:
                    # On another file system, so it can only be read where it is.
                    pin.symlink_to(source)


@contextmanager
def swapped_in(new: Path, old: Path) -> Iterator[None]:
    """Move the entries of `new` into the home, and all back again if the block fails."""
    old.mkdir()
    with ExitStack() as undo:
        for entry in sorted(new.iterdir()):
            place = settings.HOME / entry.name
            if os.path.lexists(place):
                undo.callback(place.rename(old / entry.name).rename, place)
            undo.callback(entry.rename(place).rename, entry)
        yield
        undo.pop_all()


def _unless_gone(error: OSError) -> None:
    if not isinstance(error, FileNotFoundError):
        raise error
