"""Queries that are built once and run often.

Building a queryset takes several times as long as running it, so the few that every page needs
are turned into SQL once, with stand-ins for the values that change.
"""

import itertools
from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta
from functools import wraps
from typing import Any, ParamSpec

from django.db import connections
from django.db.models import Model, QuerySet
from django.db.models.sql import UpdateQuery

P = ParamSpec("P")
Rows = list[tuple[Any, ...]]

_FIRST_STAND_IN = 7_000_000_000_000_001
_STAND_IN_TIME = datetime(8765, 4, 3, tzinfo=UTC)


def compiled(build: Callable[P, QuerySet[Any, Any]]) -> Callable[P, Rows]:
    """Makes a function that returns a `values_list` give its rows, as the driver returns them.

    Positional ids, strings, times, lists of ids and rows may vary, if `build` only puts them
    into lookups unchanged (of a row, its key). Keyword arguments select a different statement,
    and so do a row's `query_traits`: the values of fields that its stand-in is given.
    """
    statements: dict[Any, tuple[str, list[tuple[int | None, Any]]]] = {}

    @wraps(build)
    def run(*arguments: P.args, **options: P.kwargs) -> Rows:
        shape = (*map(_shape, arguments), *options.items())
        if shape not in statements:
            numbers = itertools.count(_FIRST_STAND_IN)
            stand_ins: Any = [_stand_in(argument, numbers) for argument in arguments]
            sql, parameters = build(*stand_ins, **options).query.sql_with_params()
            places = {value: place for place, value in enumerate(_values(stand_ins))}
            statements[shape] = sql, [(places.get(each), each) for each in parameters]
        sql, slots = statements[shape]
        values = list(_values(arguments))
        with connections["default"].cursor() as cursor:
            cursor.execute(
                sql, [fixed if place is None else values[place] for place, fixed in slots]
            )
            return list(cursor.fetchall())

    return run


def as_update(rows: QuerySet[Any], **values: Any) -> QuerySet[Any]:
    """For `compiled` to run in place of `rows.update(**values)`."""
    update: Any = rows.query.chain(UpdateQuery)
    update.add_update_values(values)
    return QuerySet(rows.model, update)


def _shape(value: Any) -> Any:
    if isinstance(value, Model):
        # Not type(), which would see only the lazy wrapper of a request's user.
        return value.__class__, *_traits(value).items()
    return len(value) if isinstance(value, list) else value.__class__


def _traits(row: Model) -> dict[str, Any]:
    return getattr(row, "query_traits", {})


def _stand_in(value: Any, numbers: Iterator[int]) -> Any:
    match value:
        case list():
            return [next(numbers) for _ in value]
        case Model():
            return value.__class__(pk=next(numbers), **_traits(value))
        case datetime():
            return _STAND_IN_TIME + timedelta(seconds=next(numbers) - _FIRST_STAND_IN)
        case int() | str():
            return type(value)(next(numbers))
    return value


def _values(arguments: Any) -> Iterator[Any]:
    for value in arguments:
        match value:
            case list():
                yield from value
            case Model():
                yield value.pk
            case datetime():
                yield connections["default"].ops.adapt_datetimefield_value(value)
            case int() | str():
                yield value
