"""A phone log as chunks of whole lines, and a chunk as a table of fields, a row for each line."""

import codecs
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
import polars as pl

from analytics.logs.files import LONGEST_LINE, opened_log
from blogrec.core.files import BadInput

FIELDS = ("id", "date", "phone", "model", "os")
CHUNK_BYTES = 8_000_000
# An empty line takes a byte in the file, but a whole row in memory.
_CHUNK_LINES = 400_000
_SEPARATORS = ",\t;|"
_OPENING_LINES = 100
_MOST_COLUMNS = 20


def read_chunks(path: Path) -> Iterator[bytes]:
    """Bytes, since decoding a log in Python would take longer than all the parsing."""
    with opened_log(path) as (file, show_progress):
        carried = b""
        while chunk := carried + file.read(CHUNK_BYTES):
            rest, carried = _rest_of_line(file)
            chunk += rest
            yield from _of_few_lines(chunk)
            show_progress()


def _rest_of_line(file: io.BufferedIOBase) -> tuple[bytes, bytes]:
    """And what was read beyond it, where lines end with a bare carriage return."""
    piece = rest = file.readline(LONGEST_LINE)
    is_too_long = False
    while len(piece) == LONGEST_LINE and not piece.endswith(b"\n") and b"\r" not in piece[:-1]:
        # What was read first is enough to refuse the line by.
        piece, is_too_long = file.readline(LONGEST_LINE), True
    end = piece.find(b"\r", 0, len(piece.removesuffix(b"\n")) - 1) + 1 or len(piece)
    return rest.rstrip(b"\r") + b"\n" if is_too_long else piece[:end], piece[end:]


def _check_encoding(chunk: bytes) -> None:
    """Skipping the lines of another encoding would skip just the Chinese brands."""
    if chunk.isascii() or _is_in("utf-8", chunk):
        return
    lines = [line for line in chunk.splitlines() if not line.isascii()]
    foreign = [line for line in lines if not _is_in("utf-8", line)]
    # A damaged line here and there is only a bad line.
    if len(foreign) * 2 >= len(lines):
        if all(_is_in("gb18030", line) for line in foreign[:100]):
            raise BadInput("this looks like GBK text, not UTF-8. Save the file as UTF-8.")
        if len(foreign) > 1:
            raise BadInput("this is not UTF-8 text. Save the file as UTF-8.")


def _is_in(encoding: str, text: bytes) -> bool:
    """It may be cut short within a character."""
    try:
        codecs.getincrementaldecoder(encoding)().decode(text)
    except UnicodeDecodeError:
        return False
    return True


def _of_few_lines(chunk: bytes) -> list[bytes]:
    if b"\r" in chunk:
        chunk = chunk.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    is_end = np.frombuffer(chunk, np.uint8) == ord("\n")
    if np.count_nonzero(is_end) <= _CHUNK_LINES:
        return [chunk]
    cuts = [0, *(np.flatnonzero(is_end)[_CHUNK_LINES::_CHUNK_LINES] + 1), len(chunk)]
    return [chunk[start:end] for start, end in pairwise(cuts) if start < end]


@dataclass(frozen=True)
class Layout:
    separator: str
    fields: tuple[str, ...]

    @classmethod
    def of(cls, opening: bytes) -> "Layout":
        """A header isn't needed, but one that is there says where the fields are."""
        if opening.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            raise BadInput("this is not UTF-8 text. Save the file as UTF-8.")
        lines = opening[:LONGEST_LINE].decode("utf-8-sig", "replace").splitlines()[:_OPENING_LINES]
        separator = max(_SEPARATORS, key=lambda it: sum(line.count(it) >= 4 for line in lines))
        for line in lines:
            cells = line.rstrip(separator).split(separator)[:_MOST_COLUMNS]
            names = [cell.strip(' "').lower() for cell in cells]
            if all(names.count(field) == 1 for field in FIELDS):
                fields = (name if name in FIELDS else f"unused{n}" for n, name in enumerate(names))
                return cls(separator, tuple(fields))
        return cls(separator, FIELDS)

    def split(self, chunk: bytes) -> pl.DataFrame:
        """Empty fields are null, and `extra` is null unless a line has too many."""
        names = [*self.fields, "extra"]
        schema = pl.Schema(dict.fromkeys(names, pl.String))
        # One byte is found much faster than three.
        if b"\xef" in chunk:
            chunk = chunk.replace(codecs.BOM_UTF8, b"")
        if b'"' not in chunk:
            # It fails on what is not UTF-8.
            with suppress(pl.exceptions.ComputeError):
                return self._split_plainly(chunk, schema)
        _check_encoding(chunk)
        fields = _lines(chunk).str.extract_groups(self._pattern).struct.unnest()
        return fields.select(_unquoted(name) for name in names)

    def _split_plainly(self, chunk: bytes, schema: pl.Schema) -> pl.DataFrame:
        # A header, so that polars doesn't take the number of fields from a bad line.
        return pl.read_csv(
            self.separator.join([*schema]).encode() + b"\n" + chunk,
            schema=schema,
            separator=self.separator,
            quote_char=None,
            truncate_ragged_lines=True,
        )

    @property
    def _pattern(self) -> str:
        """Unlike in CSV, a quote ends with its line, so a stray one spoils no other."""
        mark = re.escape(self.separator).replace("\\\t", "\t")
        field = f' *"(?:[^"]|"")*" *|[^{mark}]*'
        first, *others = (f"(?<{name}>{field})" for name in self.fields)
        rest = "".join(f"(?:{mark}{other})?" for other in others)
        return f"^{first}{rest}{mark}*(?<extra>.*)$"


def _lines(chunk: bytes) -> pl.Series:
    text = chunk.decode(errors="replace")
    return pl.Series(text.removesuffix("\n").split("\n"))


def _unquoted(name: str) -> pl.Expr:
    text = pl.col(name).str.strip_chars().str.replace(r'^"(.*)"$', "${1}")
    return text.str.replace_all('""', '"', literal=True).replace("", None)
