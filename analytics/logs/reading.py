"""A log file, plain or gzipped, as chunks of lines."""

import io
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from analytics.logs.files import LONGEST_LINE, opened_log

CHUNK_LENGTH = 16_000_000
# Empty lines take no room in a file, but a row each in memory.
_CHUNK_LINES = 400_000
# A character takes up to four.
_LONGEST_BYTES = 4 * (LONGEST_LINE + 1)


@dataclass(frozen=True)
class Chunk:
    # Columns `number`, `line` and `is_ended`, which only a file's last line can lack.
    lines: pl.DataFrame
    is_last: bool


def read_chunks(path: Path) -> Iterator[Chunk]:
    with opened_log(path) as (source, show_progress):
        # Only for its line endings. Polars checks UTF-8 much faster than Python decodes it.
        file = io.TextIOWrapper(source, encoding="latin-1")
        number, lines = 1, _next_lines(file)
        while len(lines):
            following = _next_lines(file)
            numbered = lines.with_columns(number=pl.int_range(pl.len()) + number)
            yield Chunk(numbered, is_last=following.is_empty())
            number, lines = number + len(lines), following
            show_progress()


def _next_lines(file: io.TextIOWrapper) -> pl.DataFrame:
    """Split a piece at a time, while it is in the processor's cache."""
    pieces, length, count, is_ended = [pl.Series([], dtype=pl.String)], 0, 0, True
    while length < CHUNK_LENGTH and count < _CHUNK_LINES and (text := _whole_lines(file)):
        lines, is_ended = text.encode("latin-1").split(b"\n"), text.endswith("\n")
        pieces.append(_decoded(lines[:-1] if is_ended else lines))
        length, count = length + len(text), count + len(pieces[-1])
    # A log truncated while open begins with NULs, and joined files bring their BOMs along.
    column = pl.concat(pieces, rechunk=True).str.strip_chars(" \t\0\ufeff")
    return column.to_frame("line").with_columns(
        is_ended=pl.int_range(pl.len()) < count - (not is_ended)
    )


def _decoded(lines: list[bytes]) -> pl.Series:
    try:
        return pl.Series(lines, dtype=pl.Binary).cast(pl.String)
    except pl.exceptions.PolarsError:
        return pl.Series([line.decode(errors="replace") for line in lines])


def _whole_lines(file: io.TextIOWrapper) -> str:
    text = file.read(min(CHUNK_LENGTH, 2**18)) + (rest := file.readline(_LONGEST_BYTES))
    if len(rest) == _LONGEST_BYTES and not rest.endswith("\n"):
        # What was read is enough to refuse the line by.
        while rest and not rest.endswith("\n"):
            rest = file.readline(2**20)
        text += "\n"
    return text
