"""Queries that are built once and run often.

Building a queryset takes several times as long as running it, so the few that every page needs
are turned into SQL once, with stand-ins for the values that change.
"""

import itertools
from collections.abc import Callable, Collection, Iterator
from datetime import UTC, datetime, timedelta
from functools import cached_property, wraps
from typing import Any, ParamSpec

from django.core.exceptions import ObjectDoesNotExist
from django.db import connection
from django.db.models import Model, QuerySet

P = ParamSpec("P")
Rows = list[tuple[Any, ...]]
# SQL, its fixed values, and each parameter's place among those and then the arguments' values.
_Statement = tuple[str, list[Any], list[int]]

# Two sets of stand-ins start here, so far apart that whatever is derived from them differs.
_FIRST_NUMBERS = (1_000_003, 7_000_000_000_000_001)


class NotCompilable(TypeError):
    pass


class Trait:
    """A property that a row's `query_traits` may name. A stand-in is given its value."""

    def __init__(self, answer: Callable[[Any], bool]) -> None:
        self._answer = answer

    def __get__(self, row: Model | None, _model: type) -> bool:
        return row is not None and self._answer(row)


class Columns:
    """A model's columns for a compiled `values_list`, and its instances from the driver's rows."""

    def __init__(self, model: type[Model], prefix: str = "", without: Collection[str] = ()) -> None:
        self._model = model
        self._fields = [field for field in model._meta.concrete_fields if field.name not in without]
        self._attributes = [field.attname for field in self._fields]
        self.names = [prefix + name for name in self._attributes]

    def take(self, values: Iterator[Any]) -> Any:
        """From the next of the values. None where an outer join found no row."""
        own = list(itertools.islice(values, len(self.names)))
        if own[0] is None:
            return None
        for place, convert, column in self._converters:
            own[place] = convert(own[place], column, connection)
        return self._model.from_db("default", self._attributes, own)

    @cached_property
    def _converters(self) -> list[tuple[int, Callable[..., Any], Any]]:
        columns = [field.get_col(self._model._meta.db_table) for field in self._fields]
        return [
            (place, convert, column)
            for place, column in enumerate(columns)
            for convert in connection.ops.get_db_converters(column)
            + column.get_db_converters(connection)
        ]


def compiled(build: Callable[P, QuerySet[Any, Any] | int]) -> Callable[P, Rows]:
    """Makes a function that returns a `values_list`, or runs one `update`, give the driver's rows.

    Positional ids, strings, times, lists of ids and rows may vary. `build` has to put them into
    lookups unchanged (of a row, its key), or `NotCompilable` is raised. Keyword arguments, empty
    values and a row's `query_traits` each select a statement of their own, and may be tested.
    """
    statements: dict[Any, _Statement] = {}

    @wraps(build)
    def run(*arguments: P.args, **options: P.kwargs) -> Rows:
        shape = (*map(_shape, arguments), *options.items())
        if shape not in statements:
            one, other = (_trace(build, arguments, options, first) for first in _FIRST_NUMBERS)
            if one != other:
                raise NotCompilable(f"{build.__name__} derives a value from an argument or a clock")
            statements[shape] = one
        sql, fixed, places = statements[shape]
        values = fixed + _values(arguments)
        with connection.cursor() as cursor:
            cursor.execute(sql, list(map(values.__getitem__, places)))
            return list(cursor.fetchall())

    return run


def padded(ids: Collection[int], step: int = 32) -> list[int]:
    """Filled with 0 to one of a few lengths, since each length is a statement of its own."""
    return [*ids, *[0] * (step - len(ids) % step)]


def _trace(build: Callable[..., Any], arguments: Any, options: Any, first: int) -> _Statement:
    numbers, sent = itertools.count(first), []
    stand_ins = [_stand_in(argument, numbers) for argument in arguments]

    def note(execute: Callable[..., Any], sql: str, parameters: Any, *rest: Any) -> Any:
        sent.append((sql, parameters))
        return execute("SELECT 1 LIMIT 0", (), *rest)

    connection.ensure_connection()
    try:
        with connection.execute_wrapper(note):
            if isinstance(rows := build(*stand_ins, **options), QuerySet):
                list(rows)
    except ObjectDoesNotExist as error:
        raise NotCompilable(f"{build.__name__} reads a row beyond its key and traits") from error
    if len(sent) > 1:
        raise NotCompilable(f"{build.__name__} runs more than one statement")
    # Django sends nothing if it sees that no row can match.
    sql, parameters = sent[0] if sent else ("SELECT 1 LIMIT 0", ())
    varying = {value: place for place, value in enumerate(_values(stand_ins))}
    fixed = [each for each in parameters if each not in varying]
    next_fixed = itertools.count()
    places = [
        len(fixed) + varying[each] if each in varying else next(next_fixed) for each in parameters
    ]
    return sql, fixed, places


def _shape(value: Any) -> Any:
    if isinstance(value, Model):
        # Not type(), which would see only the lazy wrapper of a request's user.
        return value.__class__, *_traits(value).items()
    if isinstance(value, list):
        return list, len(value)
    return value.__class__ if _varies(value) else (value,)


def _varies(value: Any) -> bool:
    return isinstance(value, int | str | datetime) and value is not True and bool(value)


def _traits(row: Model) -> dict[str, Any]:
    return getattr(row, "query_traits", {})


def _stand_in(value: Any, numbers: Iterator[int]) -> Any:
    if isinstance(value, list):
        return [next(numbers) for _ in value]
    if isinstance(value, Model):
        # Its other fields are deferred, so that reading one fails.
        row = value.__class__.from_db("default", ["id"], [next(numbers)])
        vars(row).update(_traits(value))
        return row
    if not _varies(value):
        return value
    number = next(numbers)
    if isinstance(value, datetime):
        return datetime(5432, 1, 2, tzinfo=UTC) + timedelta(microseconds=number)
    # A string that stripping or a change of case would alter.
    return number if isinstance(value, int) else f" {number} Stand-in "


def _values(arguments: Any) -> list[Any]:
    values: list[Any] = []
    for value in arguments:
        if isinstance(value, list):
            values += value
        elif isinstance(value, Model):
            values.append(value.pk)
        elif isinstance(value, datetime):
            values.append(connection.ops.adapt_datetimefield_value(value))
        elif _varies(value):
            values.append(value)
    return values
