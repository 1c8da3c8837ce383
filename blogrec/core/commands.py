import csv
import re
from collections.abc import Iterable, Sequence
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from django.db import DatabaseError, connection

from blogrec.core.files import BadInput


class Command(BaseCommand):
    """Results go to standard output, notes to standard error, and failures are one line."""

    # The checks import every view, which would double the time of a short command.
    requires_system_checks: list[str] = []

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            return super().execute(*args, **options)
        except BadInput as error:
            raise CommandError(f"{error} Nothing was stored.") from error
        except BrokenPipeError:
            raise SystemExit(1) from None
        except OSError as error:
            raise CommandError(error) from error
        except DatabaseError as error:
            missing_table = "no such table" in str(error) or "doesn't exist" in str(error)
            hint = " Run `blogrec migrate` first." if missing_table else ""
            raise CommandError(f"{connection.display_name}: {error}.{hint}") from error

    def note(self, message: str) -> None:
        self.stderr.write(message, style_func=str)

    def write_csv(self, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
        writer = csv.writer(self.stdout, lineterminator="\n")
        writer.writerow(header)
        writer.writerows([as_text_cell(cell) for cell in row] for row in rows)


def as_text_cell(value: object) -> object:
    """Keep a spreadsheet from running text as a formula. Plain names like @ann or -7 stay."""
    if isinstance(value, str) and value.startswith(("=", "+", "-", "@", "\t", "\r")):
        return value if re.fullmatch(r"[-+@][\w.]*", value) else f"'{value}"
    return value


def positive(text: str) -> int:
    """An argument type."""
    if int(text) < 1:
        raise ValueError(text)
    return int(text)
