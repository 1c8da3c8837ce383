"""Streams a table's rows to and from JSON lines, without model instances or signals."""

import base64
import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from django.db import connection, connections, models

_BYTES_PER_INSERT = 2**20
_ALREADY_JSON = (models.IntegerField, models.CharField, models.TextField)

Model = type[models.Model]


@contextmanager
def snapshot() -> Iterator[None]:
    """Read every table as of one moment, holding up no writer."""
    with connection.cursor() as cursor:
        if connection.vendor == "mysql":
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
            cursor.execute("START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY")
            # The default cursor would fetch a whole table into memory.
            connection.connection.cursorclass = connection.Database.cursors.SSCursor  # type: ignore[attr-defined]
        else:
            # atomic() would take the write lock. SQLite's snapshot begins with the first read.
            cursor.execute("BEGIN DEFERRED")
            cursor.execute("SELECT COUNT(*) FROM sqlite_master")
    try:
        yield
    finally:
        connection.close()


def fields(model: Model) -> list[Any]:
    return [field for field in model._meta.local_concrete_fields if not field.generated]


def dump(model: Model) -> Iterator[str]:
    encode = json.JSONEncoder(default=_as_text, separators=(",", ":")).encode
    rows = model._base_manager.order_by().values_list(*(field.attname for field in fields(model)))
    # Few at a time, as one binary value can have megabytes.
    return (encode(row) + "\n" for row in rows.iterator(chunk_size=16))


def load(model: Model, columns: list[str], lines: Iterable[bytes]) -> int:
    by_column = {field.column: field for field in fields(model)}
    parsers = [
        (index, parser)
        for index, column in enumerate(columns)
        if (parser := _parser(by_column[column]))
    ]
    quote = connection.ops.quote_name
    statement = (
        f"INSERT INTO {quote(model._meta.db_table)} ({', '.join(map(quote, columns))}) "
        f"VALUES ({', '.join(['%s'] * len(columns))})"
    )
    count = 0
    with connection.cursor() as cursor:
        for batch in _batches(lines):
            rows = json.loads(b"[" + b",".join(batch) + b"]")
            for index, parse in parsers:
                for row in rows:
                    row[index] = parse(row[index])
            cursor.executemany(statement, rows)
            count += len(rows)
    return count


def _as_text(value: object) -> str:
    """In the form that the field's `to_python` reads."""
    return base64.b64encode(value).decode() if isinstance(value, bytes) else str(value)


def _parser(field: Any) -> Callable[[Any], Any] | None:
    if isinstance(field.target_field if field.is_relation else field, _ALREADY_JSON):
        return None
    # Not the `connection` proxy, whose lookups would cost more than the parsing.
    database = connections["default"]

    def parse(value: Any) -> Any:
        # In a JSON column that allows no NULL, None stands for JSON's own null.
        if value is None and field.null:
            return None
        return field.get_db_prep_value(field.to_python(value), database)

    return parse


def _batches(lines: Iterable[bytes]) -> Iterator[list[bytes]]:
    batch, size = [], 0
    for line in lines:
        batch.append(line)
        size += len(line)
        if size >= _BYTES_PER_INSERT:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
