"""Queries as JSON Lines: `id` and `text`."""

from pathlib import Path

import orjson

from blogrec.core.files import BadInput, reading


def read_queries(path: Path) -> list[tuple[object, str]]:
    with reading(path) as lines:
        return [_query(line, number) for number, line in enumerate(lines, 1) if line.strip()]


def _query(line: str, number: int) -> tuple[object, str]:
    try:
        fields = orjson.loads(line)
    except orjson.JSONDecodeError as error:
        cause = f"not JSON ({error.msg}, column {error.colno}). Each line must hold one query."
        raise BadInput(cause, line=number) from None
    if not isinstance(fields, dict):
        raise BadInput("each line must hold one JSON object, not a list or value.", line=number)
    fields = {name.strip().lower(): value for name, value in fields.items()}
    for name in ("id", "text"):
        if name not in fields:
            raise BadInput(f"the field {name!r} is missing.", line=number)
        if isinstance(fields[name], bool | list | dict):
            raise BadInput(f"the field {name!r} must hold text.", line=number)
    return fields["id"], "" if fields["text"] is None else str(fields["text"])
