"""Posts as JSON Lines: `id`, `title`, `text`; optional `author`, `date`, `category`, `tags`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import orjson

from blogrec.blog.actions import split_tags
from blogrec.blog.importing.records import PostRecord
from blogrec.core.files import BadInput, reading
from blogrec.core.times import TimeReader


def read_posts(path: Path, times: TimeReader) -> Iterator[PostRecord]:
    waiting: list[tuple[int, dict[str, Any]]] = []
    first_seen: dict[str, tuple[int, int]] = {}
    with reading(path) as lines:
        for number, fields in _objects(lines):
            date = str(fields.get("date") or "").strip()
            times.learn_order([date])
            if times.is_undecided(date):
                # A later line may show whether this file puts the day or the month first.
                waiting.append((number, fields))
            else:
                yield from _record_once(number, fields, times, first_seen)
        for number, fields in waiting:
            yield from _record_once(number, fields, times, first_seen)


def _objects(lines: Iterator[str]) -> Iterator[tuple[int, dict[str, Any]]]:
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            fields = orjson.loads(line)
        except orjson.JSONDecodeError as error:
            cause = f"not JSON ({error.msg}, column {error.colno}). Each line must hold one post."
            raise BadInput(cause, line=number) from None
        if not isinstance(fields, dict):
            raise BadInput("each line must hold one JSON object, not a list or value.", line=number)
        yield number, {name.strip().lower(): value for name, value in fields.items()}


def _record_once(
    number: int, fields: dict[str, Any], times: TimeReader, first_seen: dict[str, tuple[int, int]]
) -> Iterator[PostRecord]:
    try:
        record = _record(fields, times)
    except ValueError as error:
        raise BadInput(str(error), line=number) from None
    content = hash(repr(record))
    first_line, first_content = first_seen.setdefault(record.key, (number, content))
    if first_content != content:
        raise BadInput(
            f"line {first_line} gave the id {record.key!r} to another post.", line=number
        )
    if first_line == number:
        yield record


def _record(fields: dict[str, Any], times: TimeReader) -> PostRecord:
    for name in ("id", "title", "text"):
        if name not in fields:
            raise ValueError(f"the field {name!r} is missing.")
    tags = fields.get("tags") or []
    date = _text(fields.get("date"), "date").strip()
    return PostRecord(
        key=_text(fields["id"], "id").strip(),
        title=_text(fields["title"], "title"),
        body=_text(fields["text"], "text"),
        author=_text(fields.get("author"), "author").strip(),
        date=times.read(date) if date else None,
        category=" ".join(_text(fields.get("category"), "category").split()),
        tags=tuple(
            [_text(tag, "tags") for tag in tags]
            if isinstance(tags, list)
            else split_tags(_text(tags, "tags"))
        ),
    )


def _text(value: Any, name: str) -> str:
    if isinstance(value, bool | list | dict):
        raise ValueError(f"the field {name!r} must hold text.")
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    text = "" if value is None else str(value)
    if "\0" in text:
        raise ValueError(f"the field {name!r} holds a NUL character.")
    return text
