"""CSV as people save it: any common separator, any column order, titles and empty rows."""

import csv
import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice, zip_longest

import polars as pl

from blogrec.core.files import BadInput

_SEPARATORS = ",;\t|"
_SYNONYMS = dict.fromkeys(["timestamp", "date", "datetime"], "time")
_SYNONYMS |= dict.fromkeys(["emailaddress", "邮箱"], "email")
_HEADER_WITHIN = 50
# Small enough that the garbage collector never has many row lists to walk.
_ROWS_AT_ONCE = 20_000
# Read after the last line. No file holds it, so a cell that does has a quote left open.
_END = "\0"


def read_table(
    lines: Iterator[str], required: Sequence[str], optional: Sequence[str] = ()
) -> Iterator[pl.DataFrame]:
    """Frames of trimmed text with the named columns and `line`. Absent optional ones are empty."""
    header_line, separator, header = _find_header(lines, required)
    known = {column_name(name): name for name in [*required, *optional]}
    names = [known.get(column_name(cell)) for cell in header]
    for name in [*required, *optional]:
        if names.count(name) > 1:
            raise BadInput(f"the header has two {name!r} columns.", line=header_line)
    wanted = {
        name: pl.col(f"{names.index(name)}") if name in names else pl.lit("")
        for name in [*required, *optional]
    }
    for frame in _frames(lines, separator, len(header), header_line):
        repeated_header = pl.all_horizontal(
            wanted[name] == header[names.index(name)].strip() for name in required
        )
        frame = frame.filter(~repeated_header).select("line", **wanted)
        for name in required:
            refuse(frame.filter(pl.col(name) == ""), f"the {name} is missing.")
        yield frame


def refuse(bad_rows: pl.DataFrame, cause: str) -> None:
    """Raise for the first of these rows, if any. `cause` may name its columns in braces."""
    if len(bad_rows):
        row = bad_rows.sort("line").row(0, named=True)
        shown = {name: str(value)[:80] for name, value in row.items()}
        raise BadInput(cause.format(**shown), line=row["line"])


def column_name(cell: str) -> str:
    """Blind to case and to what stands between words."""
    name = re.sub(r"(id|key|name|type)$", "", re.sub(r"[\s_-]", "", cell.lower()))
    return _SYNONYMS.get(name, name)


def _find_header(lines: Iterator[str], required: Sequence[str]) -> tuple[int, str, list[str]]:
    for number, line in enumerate(islice(lines, _HEADER_WITHIN), 1):
        for separator in _SEPARATORS:
            cells = next(csv.reader([line[:10_000]], delimiter=separator, skipinitialspace=True))
            if set(map(column_name, required)) <= {column_name(cell) for cell in cells}:
                return number, separator, cells
    raise BadInput(f"expected a header with the columns {','.join(required)}.", line=1)


def _frames(
    lines: Iterator[str], separator: str, width: int, offset: int
) -> Iterator[pl.DataFrame]:
    reader = csv.reader(chain(lines, [_END]), delimiter=separator, skipinitialspace=True)
    while True:
        first_line = offset + reader.line_num + 1
        try:
            rows = list(islice(reader, _ROWS_AT_ONCE))
        except csv.Error as error:
            cause = f"{error}. Is a quote left open above?"
            raise BadInput(cause, line=offset + reader.line_num) from None
        if rows and rows[-1] == [_END]:
            rows.pop()
        if not rows:
            return
        if max(map(len, rows)) > width:
            # Cells past the header are gathered into one, which must then be empty.
            rows = [[*row[:width], "".join(row[width:])] if row[width:] else row for row in rows]
        columns = list(zip_longest(*rows, fillvalue=""))
        columns += [("",) * len(rows)] * (width + 1 - len(columns))
        frame = pl.DataFrame(
            {f"{n}": pl.Series(cells, dtype=pl.String) for n, cells in enumerate(columns)}
        )
        heights = 1 + pl.sum_horizontal(pl.all().str.count_matches("\n", literal=True))
        line = first_line + heights.cum_sum() - heights
        frame = frame.select(pl.all().str.strip_chars(), line=line)
        if rows[-1] and rows[-1][-1].endswith(_END):
            refuse(frame.tail(1), "a quote is left open.")
        refuse(
            frame.filter(pl.col(f"{width}") != ""),
            f"the row has more cells than the header's {width}.",
        )
        yield frame.filter(pl.any_horizontal(pl.exclude("line") != ""))
