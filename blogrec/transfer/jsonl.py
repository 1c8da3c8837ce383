"""Posts as JSON Lines: `id`, `title`, `text`, and the optional fields of docs/formats.md."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import orjson
from django.utils.translation import gettext as _

from blogrec.blog.actions import split_tags
from blogrec.core.files import BadInput, reading
from blogrec.core.times import TimeReader
from blogrec.transfer import sources
from blogrec.transfer.records import Person, PostRecord, named_language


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
            cause = _("not JSON (%(problem)s, column %(column)d). Each line must hold one post.")
            raise BadInput(
                cause % {"problem": error.msg, "column": error.colno}, line=number
            ) from None
        if not isinstance(fields, dict):
            raise BadInput(
                _("each line must hold one JSON object, not a list or value."), line=number
            )
        yield number, {name.strip().lower(): value for name, value in fields.items()}


def _record_once(
    number: int, fields: dict[str, Any], times: TimeReader, first_seen: dict[str, tuple[int, int]]
) -> Iterator[PostRecord]:
    try:
        record = _record(fields, times)
    except ValueError as error:
        raise BadInput(str(error), line=number) from None
    record.line = number
    content = hash(repr(record))
    first_line, first_content = first_seen.setdefault(record.key, (number, content))
    if first_content != content:
        cause = _("line %(line)d gave the id %(id)r to another post.")
        raise BadInput(cause % {"line": first_line, "id": record.key}, line=number)
    if first_line == number:
        yield record


def _record(fields: dict[str, Any], times: TimeReader) -> PostRecord:
    for name in ("id", "title", "text"):
        if name not in fields:
            raise ValueError(_("the field %r is missing.") % name)
    tags = fields.get("tags") or []
    date = _text(fields.get("date"), "date").strip()
    author = _text(fields.get("author"), "author").strip()
    return PostRecord(
        key=_text(fields["id"], "id").strip(),
        source=sources.JSON_LINES,
        title=_text(fields["title"], "title"),
        body=_text(fields["text"], "text"),
        author=Person(author) if author else None,
        date=times.read(date) if date else None,
        category=_text(fields.get("category"), "category"),
        language=named_language([fields.get("lang"), fields.get("language")]),
        tags=tuple(
            [_text(tag, "tags") for tag in tags]
            if isinstance(tags, list)
            else split_tags(_text(tags, "tags"))
        ),
    )


def _text(value: Any, name: str) -> str:
    if isinstance(value, bool | list | dict):
        raise ValueError(_("the field %r must hold text.") % name)
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    text = "" if value is None else str(value)
    if "\0" in text:
        raise ValueError(_("the field %r holds a NUL character.") % name)
    return text
