"""Reading CSV `user,friend`, or lines of names: a user, then their friends."""

import re
from collections.abc import Iterator
from itertools import chain, islice

import polars as pl

from blogrec.accounts.models import USERNAME_LENGTH
from blogrec.core.bulk import batches
from blogrec.core.files import BadInput
from blogrec.core.tables import read_table, refuse

_HEADER_WITHIN = 50
_LINES_AT_ONCE = 20_000
# Names in a table may hold spaces, so a table is never read as lines of names.
_TABLE_MARKS = r'[,;|"，；、]'
_SPACED_HEADER = r"(?i)^user(_?id|_?name)?\s+friend(s|_?id|_?name)?$"
_LONE_HEADER = r"(?i)(user|friend)(s|[_ ]?id|[_ ]?name)?"
_SCHEMA = pl.Schema({"line": pl.Int64(), "user": pl.String(), "friend": pl.String()})


def read_friends(lines: Iterator[str]) -> pl.DataFrame:
    """Columns `line`, `user` and `friend`, which is null for a user alone on a line."""
    start = list(islice(lines, _HEADER_WITHIN))
    lines = chain(start, lines)
    is_table = _has_header(start)
    if not is_table:
        _refuse_lone_column(start)
    frames = read_table(lines, ["user", "friend"]) if is_table else _name_lists(lines)
    pairs = pl.concat([pl.DataFrame(schema=_SCHEMA), *map(_checked, frames)])
    if len(pairs) and not pairs["friend"].count():
        cause = "no line names a friend. Put spaces between names, or use CSV user,friend."
        raise BadInput(cause, line=pairs["line"][0])
    return pairs


def _has_header(start: list[str]) -> bool:
    for line in start:
        try:
            list(read_table(iter([line]), ["user", "friend"]))
        except BadInput:
            continue
        return True
    return False


def _refuse_lone_column(start: list[str]) -> None:
    filled = ((number, line.strip()) for number, line in enumerate(start, 1) if line.strip())
    number, first = next(filled, (1, ""))
    if re.fullmatch(_LONE_HEADER, first):
        cause = f"the header has only the column {first!r}. A CSV file needs user,friend."
        raise BadInput(cause, line=number)


def _name_lists(lines: Iterator[str]) -> Iterator[pl.DataFrame]:
    text = pl.col("text")
    for number, batch in enumerate(batches(lines, _LINES_AT_ONCE)):
        frame = pl.DataFrame({"text": batch}).with_row_index("line", number * _LINES_AT_ONCE + 1)
        frame = frame.with_columns(text.str.strip_chars()).filter(
            text != "", ~text.str.contains(r"^#(\s|$)"), ~text.str.contains(_SPACED_HEADER)
        )
        refuse(
            frame.filter(text.str.contains(_TABLE_MARKS)),
            "{text!r} is not names between spaces. A CSV file needs the header user,friend.",
        )
        names = text.str.replace(r"^([^\s:：]+)\s*(：|:(\s|$))", "$1 ").str.extract_all(r"\S+")
        friends = pl.when(names.list.len() > 1).then(names.list.slice(1))
        yield frame.select("line", user=names.list.first(), friend=friends).explode("friend")


def _checked(frame: pl.DataFrame) -> pl.DataFrame:
    for name in ("user", "friend"):
        too_long = frame.filter(pl.col(name).str.len_chars() > USERNAME_LENGTH)
        refuse(too_long, f"the {name} has over {USERNAME_LENGTH} characters.")
        broken = frame.filter(pl.col(name).str.contains("\n", literal=True))
        refuse(broken, f"the {name} runs over several lines. Is a quote left open?")
    refuse(frame.filter(pl.col("user") == pl.col("friend")), "{user!r} can't be their own friend.")
    return frame.select(*_SCHEMA).cast(_SCHEMA)
