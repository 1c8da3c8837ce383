"""Moving many rows at once, where building a model instance for each would cost the most."""

import time
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, TypeVar

import orjson
from django.core.exceptions import EmptyResultSet
from django.db import DEFAULT_DB_ALIAS, connection, connections, models, transaction
from django.db.models.constants import OnConflict

T = TypeVar("T")

# Below the 999 parameters that Django allows in one SQLite statement.
BATCH_SIZE = 900
_ROWS_PER_TRANSACTION = 5000
_SECONDS_BETWEEN_BREAKS, _BREAK_SECONDS = 0.25, 0.11
_STORED_AS_GIVEN = (models.CharField, models.TextField, models.IntegerField, models.FloatField)


def batches(items: Iterable[T], size: int = BATCH_SIZE) -> Iterator[list[T]]:
    iterator = iter(items)
    while batch := list(islice(iterator, size)):
        yield batch


def with_breaks(items: Iterable[T]) -> Iterator[T]:
    """For a transaction an item. SQLite has no queue: writers that wait try every 0.1 s."""
    since = time.monotonic()
    for item in items:
        if time.monotonic() - since > _SECONDS_BETWEEN_BREAKS and not connection.in_atomic_block:
            time.sleep(_BREAK_SECONDS)
            since = time.monotonic()
        yield item


def insert_rows(
    model: type[models.Model],
    fields: Sequence[str],
    rows: Iterable[Sequence[Any]],
    shared: Mapping[str, Any] | None = None,
    *,
    ignore_conflicts: bool = False,
) -> None:
    """Insert rows of database-ready values. Other fields take `shared` or their defaults."""
    template = model(**(shared or {}))
    by_name = {name: f for f in model._meta.concrete_fields for name in (f.name, f.attname)}
    varying = [by_name[name] for name in fields]
    constant = [f for f in model._meta.concrete_fields if f not in varying and not f.auto_created]
    constants = [f.get_db_prep_save(f.pre_save(template, True), connection) for f in constant]
    quote = connection.ops.quote_name
    columns = [quote(str(field.column)) for field in [*varying, *constant]]
    insert = connection.ops.insert_statement(OnConflict.IGNORE if ignore_conflicts else None)
    statement = f"{insert} {quote(model._meta.db_table)} ({', '.join(columns)}) VALUES "
    placeholders = f"({', '.join(['%s'] * len(columns))})"
    if constants:
        rows = ((*row, *constants) for row in rows)
    with connection.cursor() as cursor:
        for batch in batches(rows, 50_000):
            cursor.executemany(statement + placeholders, batch)


def insert_instances(instances: Sequence[models.Model]) -> None:
    """Like `bulk_create` but quicker; the instances get no ids."""
    if not instances:
        return
    model, database = type(instances[0]), connections[DEFAULT_DB_ALIAS]
    fields = [field for field in model._meta.concrete_fields if not field.auto_created]
    columns = []
    for field in fields:
        values = [field.pre_save(instance, True) for instance in instances]
        if not isinstance(field, _STORED_AS_GIVEN):
            values = [field.get_db_prep_save(value, database) for value in values]
        columns.append(values)
    insert_rows(model, [field.name for field in fields], zip(*columns, strict=True))


def insert_in_short_transactions(
    model: type[models.Model],
    fields: Sequence[str],
    rows: Iterable[Sequence[Any]],
    shared: Mapping[str, Any] | None = None,
) -> int:
    """Like `insert_rows`, but other writers get their turn between batches."""
    count = 0
    # Each batch is built before its transaction starts, which is the others' turn.
    for batch in batches(rows, _ROWS_PER_TRANSACTION):
        with transaction.atomic():
            insert_rows(model, fields, batch, shared)
        count += len(batch)
    return count


def delete_in_batches(rows: models.QuerySet[Any]) -> None:
    """Delete rows that were inserted together, a short range of ids at a time."""
    ids = rows.aggregate(first=models.Min("pk"), last=models.Max("pk"))
    if ids["first"] is not None:
        for start in range(ids["first"], ids["last"] + 1, _ROWS_PER_TRANSACTION):
            rows.filter(pk__gte=start, pk__lt=start + _ROWS_PER_TRANSACTION).delete()


def delete_other_runs(rows: models.QuerySet[Any], keep: Collection[int]) -> None:
    """For a job's `discard`: delete the rows whose `run_id` is not in `keep`."""
    for run_id in set(rows.values_list("run_id", flat=True).distinct()).difference(keep):
        delete_in_batches(rows.filter(run_id=run_id))


class Column(models.Func):
    """In a `values_list`, all rows' values as one JSON array, which `columns_of` reads.

    For thousands of rows, the driver's work on each takes longer than the query.
    """

    function, output_field = "JSON_ARRAYAGG", models.TextField()

    def as_sqlite(self, compiler: Any, connection: Any, **_: Any) -> Any:
        return self.as_sql(compiler, connection, function="JSON_GROUP_ARRAY")


def columns_of(rows: Sequence[tuple[Any, ...]]) -> list[list[Any]]:
    return [orjson.loads(text or "[]") for text in rows[0]]


def fetch_rows(rows: models.QuerySet[Any, Any]) -> Sequence[tuple[Any, ...]]:
    """A `values_list` query's rows as the driver returns them, without Django's conversions."""
    try:
        statement = rows.query.sql_with_params()
    except EmptyResultSet:
        return []
    with connection.cursor() as cursor:
        cursor.execute(*statement)
        return cursor.fetchall()


def values_by_key(
    rows: models.QuerySet[Any], field: str, keys: Collection[str], value: str = "pk"
) -> dict[str, Any]:
    """Key -> id (or another column) for those of the keys that exist."""
    pairs = rows.order_by().values_list(field, value)
    if len(keys) > 10 * BATCH_SIZE:
        # One pass over the table is cheaper than this many lookups.
        wanted = set(keys)
        return {key: found for key, found in fetch_rows(pairs) if key in wanted}
    lookups = (pairs.filter(**{f"{field}__in": batch}) for batch in batches(keys))
    return {key: found for lookup in lookups for key, found in fetch_rows(lookup)}
