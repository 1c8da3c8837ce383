"""Reading the files that people import."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from django.utils.translation import gettext as _

from blogrec.core.progress import progress

MAX_LINE_LENGTH = 4_000_000
_CHUNK_LENGTH = 1_000_000


class BadInput(Exception):
    def __init__(self, cause: str, *, line: int | None = None) -> None:
        super().__init__(cause)
        self.cause, self.line = cause, line
        self.path: Path | None = None

    def __str__(self) -> str:
        place = [str(self.path or ""), _("line %d") % self.line if self.line else ""]
        return ": ".join(filter(None, [", ".join(filter(None, place)), self.cause]))


@contextmanager
def reading(path: Path) -> Iterator[Iterator[str]]:
    """The file's lines, with progress. A BadInput raised inside is given the file's name."""
    try:
        with path.open(encoding="utf-8-sig", errors="surrogateescape") as file:
            yield _checked_lines(file, path.stat().st_size)
    except BadInput as error:
        error.path = error.path or path
        raise


def _checked_lines(file: io.TextIOWrapper, size: int) -> Iterator[str]:
    number, rest = 1, ""
    with progress(None, "Reading", total=size, unit="B", unit_scale=True) as bar:
        for chunk in iter(partial(file.read, _CHUNK_LENGTH), ""):
            text = rest + chunk
            _check_text(text, number)
            lines = io.StringIO(text).readlines()
            if len(lines[0]) > MAX_LINE_LENGTH:
                raise BadInput(f"the line has over {MAX_LINE_LENGTH:,} characters.", line=number)
            rest = "" if text.endswith("\n") else lines.pop()
            yield from lines
            number += len(lines)
            bar.update(len(chunk))
    if rest:
        yield rest


def decoded(content: bytes) -> str:
    """A whole file's text, as `reading` would give it."""
    text = content.decode("utf-8-sig", "surrogateescape").replace("\r\n", "\n").replace("\r", "\n")
    _check_text(text, 1)
    return text


def _check_text(text: str, first_line: int) -> None:
    try:
        text.encode()
        problem = text.find("\0")
    except UnicodeEncodeError as error:
        problem = error.start
    if problem >= 0:
        line = first_line + text.count("\n", 0, problem)
        raise BadInput(_("this is not UTF-8 text. Save the file as UTF-8."), line=line)
