"""A log file, plain or gzipped, as chunks of lines."""

import io
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from analytics.logs.files import LONGEST_LINE, opened_log

CHUNK_LENGTH = 32_000_000
# Empty lines take no room in a file, but a row each in memory.
_CHUNK_LINES = 400_000


@dataclass(frozen=True)
class Chunk:
    # Columns `number`, `line` and `is_ended`, which only a file's last line can lack.
    lines: pl.DataFrame
    is_last: bool


def read_chunks(path: Path) -> Iterator[Chunk]:
    with opened_log(path) as (source, show_progress):
        file = io.TextIOWrapper(source, encoding="utf-8-sig", errors="replace")
        number, text = 1, _whole_lines(file)
        while text:
            following = _whole_lines(file)
            lines = _numbered(text, number)
            yield Chunk(lines, is_last=not following)
            number, text = number + len(lines), following
            show_progress()


def _whole_lines(file: io.TextIOWrapper) -> str:
    pieces, length, lines = [], 0, 0
    while length < CHUNK_LENGTH and lines < _CHUNK_LINES:
        if not (piece := file.read(min(CHUNK_LENGTH, 2**18))):
            break
        pieces.append(piece)
        length, lines = length + len(piece), lines + piece.count("\n")
    pieces.append(rest := file.readline(LONGEST_LINE + 1))
    if len(rest) > LONGEST_LINE and not rest.endswith("\n"):
        # What was read is enough to refuse the line by.
        while rest and not rest.endswith("\n"):
            rest = file.readline(2**20)
        pieces.append("\n")
    return "".join(pieces)


def _numbered(text: str, first: int) -> pl.DataFrame:
    lines = text.split("\n")
    ended = len(lines) - 1
    frame = pl.DataFrame({"line": lines if lines[-1] else lines[:-1]})
    return frame.with_columns(
        # A log truncated while open begins with NULs, and joined files bring their BOMs along.
        pl.col("line").str.strip_chars(" \t\0\ufeff"),
        number=pl.int_range(pl.len()) + first,
        is_ended=pl.int_range(pl.len()) < ended,
    )
