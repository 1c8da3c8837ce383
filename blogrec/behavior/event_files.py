"""Reading CSV `user,post,event[,time]`."""

from collections.abc import Iterable, Iterator

import polars as pl

from blogrec.accounts.models import USERNAME_LENGTH
from blogrec.behavior.models import Kind
from blogrec.blog.models import KEY_LENGTH
from blogrec.core.files import BadInput
from blogrec.core.tables import read_table, refuse
from blogrec.core.times import EARLIEST, LATEST, TimeReader

_KINDS = {kind.name.lower(): kind.value for kind in Kind} | {"favourite": Kind.FAVORITE.value}
# A view that came to the end of the text.
_FINISH = "finish"
_KINDS[_FINISH] = Kind.VIEW.value
_SCHEMA = pl.Schema(
    {
        "line": pl.Int64(),
        "user": pl.Categorical(),
        "post": pl.Categorical(),
        "kind": pl.Int8(),
        "time": pl.Int64(),
        "finished": pl.Boolean(),
        "unread_time": pl.String(),
    }
)


def read_events(lines: Iterator[str], times: TimeReader) -> pl.DataFrame:
    """Columns `line`, `user`, `post`, `kind`, `time` (Unix seconds or null) and `finished`."""
    return events_in(read_table(lines, ["user", "post", "event"], ["time"]), times)


def events_in(tables: Iterable[pl.DataFrame], times: TimeReader) -> pl.DataFrame:
    """The same, from frames of text with the file's columns and `line`."""
    events = pl.concat([pl.DataFrame(schema=_SCHEMA), *map(_typed, tables)])
    other = events.select("unread_time", "line").drop_nulls()
    other = other.unique("unread_time", keep="first", maintain_order=True)
    times.learn_order(other["unread_time"])
    seconds = {text: _seconds(times, text, line) for text, line in other.iter_rows()}
    if seconds:
        read_now = pl.col("unread_time").replace_strict(seconds, default=None)
        events = events.with_columns(time=pl.coalesce("time", read_now))
    return events.drop("unread_time")


def _typed(frame: pl.DataFrame) -> pl.DataFrame:
    event = pl.col("event").str.to_lowercase()
    kind = event.replace_strict(_KINDS, default=None)
    # The two usual spellings are read a column at a time; TimeReader gets the rest.
    text = pl.col("time")
    unix = pl.when(text.str.contains(r"^[0-9]{9,10}$")).then(text.cast(pl.Int64, strict=False))
    iso = text.str.to_datetime("%+", strict=False, time_zone="UTC", cache=False).dt.epoch("s")
    seconds = pl.coalesce(unix, iso)
    frame = frame.with_columns(kind=kind, seconds=seconds)
    unknown = frame.filter(pl.col("kind").is_null())
    refuse(unknown, "{event!r} is not view, finish, like or favorite.")
    for name, limit in (("user", USERNAME_LENGTH), ("post", KEY_LENGTH)):
        too_long = frame.filter(pl.col(name).str.len_chars() > limit)
        refuse(too_long, f"the {name} has over {limit} characters.")
        broken = frame.filter(pl.col(name).str.contains("\n", literal=True))
        refuse(broken, f"the {name} runs over several lines. Is a quote left open?")
    was_read = pl.col("seconds").is_between(EARLIEST.timestamp(), LATEST.timestamp(), "left")
    return frame.select(
        "line",
        "user",
        "post",
        "kind",
        time=pl.when(was_read).then("seconds"),
        finished=event == _FINISH,
        unread_time=pl.when(~was_read.fill_null(False) & (text != "")).then(text),
    ).cast(_SCHEMA)


def _seconds(times: TimeReader, text: str, line: int) -> int:
    try:
        return int(times.read(text).timestamp())
    except ValueError as error:
        raise BadInput(str(error), line=line) from None
