"""The site's text model: the folder that `MODEL_FOLDER/current` links to."""

import logging
import os
import threading
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from django.conf import settings

from hadoop.meaning.encoder import TextModel as TextModel
from hadoop.meaning.encoder import version_of
from hadoop.meaning.folder import DamagedModel, Manifest

LINK = "current"

logger = logging.getLogger(__name__)
_loading = threading.Lock()


@dataclass(frozen=True)
class Installed:
    folder: Path
    name: str
    version: str
    dimensions: int
    # Changes whenever one of its files does.
    file_times: tuple[object, ...]


def current() -> TextModel | None:
    """Loaded at first use, and again after a fetch. None if there is none, or it is damaged."""
    found = installed()
    with _loading:
        return _load(found)


def version() -> str:
    """Empty if there is no usable model. Loads nothing."""
    return found.version if (found := installed()) else ""


def installed() -> Installed | None:
    found = _examine()
    return found if isinstance(found, Installed) else None


def damage() -> str:
    """What is wrong with the model, if the site has one."""
    found = _examine()
    return found if isinstance(found, str) else ""


def _examine() -> Installed | str | None:
    link = settings.MODEL_FOLDER / LINK
    if not os.path.lexists(link):
        return None
    try:
        folder = link.parent / link.readlink() if link.is_symlink() else link
        files = [(entry.name, entry.stat()) for entry in os.scandir(folder)]
    except OSError as error:
        return f"Its folder can't be read: {error.strerror}."
    times = sorted((name, facts.st_ino, facts.st_size, facts.st_ctime_ns) for name, facts in files)
    return _verified(folder, tuple(times))


@lru_cache(maxsize=1)
def _verified(folder: Path, file_times: tuple[object, ...]) -> Installed | str:
    """Reads the files through, so once in a process for each state of them."""
    try:
        manifest = Manifest.read(folder)
        manifest.verify(folder)
    except DamagedModel as error:
        return str(error)
    return Installed(folder, manifest.name, version_of(manifest), manifest.dimensions, file_times)


@lru_cache(maxsize=1)
def _load(found: Installed | None) -> TextModel | None:
    try:
        return TextModel(found.folder) if found else None
    except Exception:
        logger.exception("Could not load the text model, so this process goes by words alone.")
        return None
