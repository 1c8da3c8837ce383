from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.base import CommandError, CommandParser
from django.utils import translation

from analytics.logs import undoing as logs
from analytics.models import LogImport
from analytics.phones import undoing as phones
from analytics.phones.models import PhoneLog
from blogrec.core.commands import Command as BaseCommand
from blogrec.transfer import undoing as posts
from blogrec.transfer.models import PostImport

_KINDS: dict[str, Any] = {"posts": PostImport, "log": LogImport, "phone-log": PhoneLog}


class Command(BaseCommand):
    help = "Take back an import of posts or of a log. With no number, list the imports."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("kind", choices=_KINDS)
        parser.add_argument("number", type=int, nargs="?")

    @translation.override("en")
    def handle(self, *, kind: str, number: int | None, **_: Any) -> None:
        imports = _KINDS[kind].objects.order_by("pk")
        if number is None:
            rows = imports.values_list("pk", "imported_at", "name", "added")
            self.write_csv(["number", "time", "file", "added"], rows)
        elif not (row := imports.filter(pk=number).first()):
            raise CommandError(f"There is no import {number}. `undo_import {kind}` lists them.")
        elif kind == "posts":
            undone = posts.take_back(row)
            self.note(f"Removed {undone.posts:,} posts and {undone.users:,} users.")
            for title in undone.kept:
                self.note(f"Kept, since it was edited or commented on here: {title}")
        else:
            try:
                (logs.take_back if kind == "log" else phones.take_back)(row)
            except ValidationError as error:
                raise CommandError(error.messages[0]) from None
            self.note(f"Removed {row.name}. The figures follow with the job's next run.")
