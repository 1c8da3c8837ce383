from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from analytics.logs.files import problem_notes
from analytics.phones.importing import import_phone_log
from analytics.phones.numbers import masked
from blogrec.core.commands import Command as BaseCommand


class Command(BaseCommand):
    help = "Import the new lines of a phone log (id,date,phone,model,os), plain or gzipped."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="file")

    def handle(self, *, files: list[Path], **_: Any) -> None:
        for file in files:
            try:
                outcome = import_phone_log(file)
            except OSError as error:
                raise CommandError(masked(str(error))) from None
            log = outcome.log
            self.note(
                f"{masked(str(file))}: added {log.added:,} records; "
                f"skipped {log.repeated:,} lines seen before and {log.bad:,} bad lines."
            )
            for note in problem_notes(outcome.problems, log.bad):
                self.note(note)
