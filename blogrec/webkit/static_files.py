"""Static files, served from where they are installed, under addresses that follow their content.

In `/static/HASH/webkit/site.js` the hash is of the whole top folder, here `webkit`. So scripts and
styles that name each other by relative paths need no rewriting, and there is nothing to build.
"""

import gzip
import hashlib
import re
from collections import defaultdict
from functools import cache
from pathlib import Path

from django.conf import settings
from django.contrib.staticfiles import finders
from django.contrib.staticfiles.storage import StaticFilesStorage
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.utils.cache import patch_vary_headers
from whitenoise.middleware import WhiteNoiseMiddleware
from whitenoise.responders import StaticFile

from blogrec.core.memo import Memo

_FOR_GOOD = "public, max-age=31536000, immutable"
_TEXT = re.compile(r".*\.(?:css|m?js|json|map|svg|txt|html|xml|ttf|otf|ico)", re.IGNORECASE)
_LARGEST_COMPRESSED = 8 * 2**20
_GZIP = re.compile(r"\bgzip\b(?!\s*;\s*q=0(?:\.0*)?\s*(?:,|$))")

_compressed: Memo[bytes] = Memo(16 * 2**20)


class HashedStorage(StaticFilesStorage):
    def url(self, name: str | None) -> str:
        return super().url(name) if settings.DEBUG else _address(name or "")


class StaticFilesMiddleware(WhiteNoiseMiddleware):
    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        if not request.path_info.startswith(self.static_prefix):
            return self.get_response(request)
        if settings.DEBUG:
            _folders.cache_clear()
        name, version = request.path_info.removeprefix(self.static_prefix), ""
        if not _path_of(name):
            version, _, name = name.partition("/")
        is_hash = not version or re.fullmatch("[0-9a-f]{12}", version)
        if not (is_hash and (path := _path_of(name)) and path.is_file()):
            return self.get_response(request)
        response = self._send(self.get_static_file(str(path), name), path, request)
        # A page from before an upgrade gets today's file, but may not keep it under its old hash.
        if version and version == _hash_of(_top(name)) and response.status_code < 400:
            response["Cache-Control"] = _FOR_GOOD
        return response

    def _send(self, file: StaticFile, path: Path, request: HttpRequest) -> HttpResponseBase:
        response = self.serve(file, request)
        if not _TEXT.fullmatch(path.name) or path.stat().st_size > _LARGEST_COMPRESSED:
            return response
        patch_vary_headers(response, ["Accept-Encoding"])
        is_whole = response.status_code == 200 and not response.has_header("Content-Encoding")
        if not (is_whole and _GZIP.search(request.headers.get("Accept-Encoding", ""))):
            return response
        if response.file_to_stream:
            response.file_to_stream.close()
        body = _compressed.get_or_make(
            (path, file.etag), lambda: gzip.compress(path.read_bytes(), 6, mtime=0)
        )
        headers = {**response.headers, "Content-Encoding": "gzip", "Content-Length": len(body)}
        return HttpResponse(body, headers=headers)


@cache
def _folders() -> dict[str, dict[str, Path]]:
    """Each top folder's files by name. The first found wins, and the theme is searched first."""
    folders: dict[str, dict[str, Path]] = defaultdict(dict)
    for finder in finders.get_finders():
        for path, storage in finder.list(None):
            name = Path(getattr(storage, "prefix", None) or "", path).as_posix()
            folders[_top(name)].setdefault(name, Path(storage.path(path)))
    return dict(folders)


def _top(name: str) -> str:
    return name.partition("/")[0]


def _path_of(name: str) -> Path | None:
    return _folders().get(_top(name), {}).get(name)


@cache
def _hash_of(folder: str) -> str:
    digest = hashlib.sha256()
    for name, path in sorted(_folders()[folder].items()):
        if path.is_file():
            with path.open("rb") as file:
                digest.update(bytes(Path(name)) + hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:12]


@cache
def _address(name: str) -> str:
    hashed = f"{_hash_of(_top(name))}/{name}" if _path_of(name) else name
    return StaticFilesStorage().url(hashed)
