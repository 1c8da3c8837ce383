"""A folder on disk or a zip archive, read by names that cannot lead out of it."""

import lzma
import os
import posixpath
import stat
import unicodedata
import zipfile
import zlib
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from django.utils.translation import gettext as _

from blogrec.core.files import BadInput

MAX_FILES = 200_000
MAX_UNPACKED_BYTES = 4 * 2**30
# Text packs to a fifth or a tenth of its size; only a zip bomb comes near this.
_MAX_PACKING = 200
_USUAL_BYTES = 2**16
_IGNORED = {"node_modules", "__MACOSX"}
_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, NotImplementedError, OSError)


def normal_name(name: str) -> str:
    # macOS stores accents apart from their letters, and Windows separates with backslashes.
    return posixpath.normpath(unicodedata.normalize("NFC", name).replace("\\", "/"))


def _is_ignored(part: str) -> bool:
    return part.startswith(".") or part in _IGNORED


class Folder(ABC):
    def __init__(self, path: Path) -> None:
        self.path = path

    @abstractmethod
    def names(self) -> list[str]:
        """Every file's path inside the folder, sorted."""

    @abstractmethod
    def __contains__(self, name: str) -> bool: ...

    @abstractmethod
    def _open(self, name: str) -> IO[bytes]: ...

    @contextmanager
    def open(self, name: str) -> Iterator[IO[bytes]]:
        """A BadInput raised inside is given the file's name."""
        with self.blaming(name):
            try:
                with self._open(name) as file:
                    yield file
            except _DAMAGE as error:
                raise BadInput(_("it could not be read (%s).") % error) from None

    @contextmanager
    def blaming(self, name: str) -> Iterator[None]:
        try:
            yield
        except BadInput as error:
            error.path = error.path or self.path / name
            raise

    def read(self, name: str, limit: int) -> bytes:
        with self.open(name) as file:
            # Asking for the whole limit at once would allocate it for every small file.
            content = file.read(_USUAL_BYTES)
            if len(content) == _USUAL_BYTES:
                content += file.read(limit + 1 - _USUAL_BYTES)
            if len(content) > limit:
                raise BadInput(_("the file is larger than %d MB.") % (limit // 2**20))
            return content


class DiskFolder(Folder):
    """With `only`, it lists that one file, but the images beside it can be read."""

    def __init__(self, path: Path, only: str = "") -> None:
        super().__init__(path)
        self._root, self._only = path.resolve(), only
        self._spelled = {only: only} if only else self._walk()

    def names(self) -> list[str]:
        return sorted(self._spelled)

    def __contains__(self, name: str) -> bool:
        return name in self._spelled or (bool(self._only) and self._is_inside(self._root / name))

    def _open(self, name: str) -> IO[bytes]:
        return open(f"{self._root}/{self._spelled.get(name, name)}", "rb")  # noqa: PTH123

    def _is_inside(self, path: Path) -> bool:
        try:
            return path.resolve().is_relative_to(self._root) and path.is_file()
        except (OSError, ValueError, RuntimeError):
            return False

    def _walk(self) -> dict[str, str]:
        found: dict[str, str] = {}
        pending = [""]
        while pending:
            parent = pending.pop()
            with os.scandir(self._root / parent) as entries:
                for entry in entries:
                    if _is_ignored(entry.name):
                        continue
                    if entry.is_dir(follow_symlinks=False):
                        pending.append(f"{parent}{entry.name}/")
                    elif entry.is_file(follow_symlinks=False) or self._is_inside(Path(entry)):
                        found[normal_name(parent + entry.name)] = parent + entry.name
            _check_count(len(found))
        return found


class ZipFolder(Folder):
    """Nothing is ever unpacked to disk."""

    def __init__(self, path: Path, file: IO[bytes]) -> None:
        super().__init__(path)
        try:
            self._archive = zipfile.ZipFile(file, metadata_encoding="utf-8")
        except UnicodeDecodeError:
            raise BadInput(_("its file names are not UTF-8. Zip it with UTF-8 names.")) from None
        except (*_DAMAGE, ValueError) as error:
            raise BadInput(_("the zip archive is damaged (%s).") % error) from None
        entries = self._archive.infolist()
        _check_count(len(entries))
        allowed = min(MAX_UNPACKED_BYTES, max(2**26, _MAX_PACKING * file.seek(0, os.SEEK_END)))
        if sum(entry.file_size for entry in entries) > allowed:
            raise BadInput(_("the archive unpacks to more than %d MB.") % (allowed // 2**20))
        self._entries = {}
        for entry in entries:
            parts = normal_name(entry.filename).split("/")
            if parts[0] in ("", "..") and entry.filename != "/":
                raise BadInput(_("the entry %r points outside the archive.") % entry.filename)
            if entry.flag_bits & 1:
                raise BadInput(_("the archive has a password. Zip it without one."))
            is_link = stat.S_ISLNK(entry.external_attr >> 16)
            if not (entry.is_dir() or is_link or any(map(_is_ignored, parts))):
                self._entries["/".join(parts)] = entry

    def names(self) -> list[str]:
        return sorted(self._entries)

    def __contains__(self, name: str) -> bool:
        return name in self._entries

    def _open(self, name: str) -> IO[bytes]:
        return self._archive.open(self._entries[name])


def _check_count(files: int) -> None:
    if files > MAX_FILES:
        raise BadInput(_("it holds more than %d files.") % MAX_FILES)
