import re
from typing import Any

from django import forms
from django.db import models
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models.functions import Lower
from django.db.models.lookups import Exact, IContains, IRegex


class KeyField(models.CharField):
    """Text compared exactly on every database.

    MySQL's default collations would merge Java with java, and every emoji with every other.
    """

    def db_parameters(self, connection: BaseDatabaseWrapper) -> Any:
        parameters = dict(super().db_parameters(connection))
        if connection.vendor == "mysql":
            mariadb = getattr(connection, "mysql_is_mariadb", False)
            parameters["collation"] = "utf8mb4_nopad_bin" if mariadb else "utf8mb4_0900_bin"
        return parameters


@KeyField.register_lookup
class _SameInAnyCase(models.Lookup[str]):
    """Django's own leaves case to the collation on MySQL, and can use no index."""

    lookup_name = "iexact"

    def as_sql(self, compiler: Any, connection: BaseDatabaseWrapper) -> Any:
        return compiler.compile(Exact(Lower(self.lhs), Lower(models.Value(self.rhs))))

    def as_sqlite(self, compiler: Any, connection: BaseDatabaseWrapper) -> Any:
        if _has_case_beyond_ascii(self.rhs):
            return compiler.compile(IRegex(self.lhs, rf"\A{re.escape(self.rhs)}\Z"))
        return self.as_sql(compiler, connection)


@KeyField.register_lookup
class _ContainsInAnyCase(IContains):
    def as_mysql(self, compiler: Any, connection: BaseDatabaseWrapper) -> Any:
        return compiler.compile(IContains(Lower(self.lhs), self.rhs.lower()))

    def as_sqlite(self, compiler: Any, connection: BaseDatabaseWrapper) -> Any:
        if _has_case_beyond_ascii(self.rhs):
            return compiler.compile(IRegex(self.lhs, re.escape(self.rhs)))
        return self.as_sql(compiler, connection)


def _has_case_beyond_ascii(text: str) -> bool:
    """SQLite knows the case of ASCII letters only, so others take a scan."""
    return any(not letter.isascii() and letter.swapcase() != letter for letter in text)


class MultilineField(forms.CharField):
    """Browsers send CRLF, which would change the text and count twice against its limit."""

    widget = forms.Textarea

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")
