from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from analytics.logs.files import problem_notes
from analytics.logs.importing import import_log
from blogrec.core.commands import Command as BaseCommand


class Command(BaseCommand):
    help = "Import the new lines of a combined access log or a tracker log, plain or gzipped."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="file")

    def handle(self, *, files: list[Path], **_: Any) -> None:
        for file in files:
            outcome = import_log(file)
            log = outcome.log
            self.note(
                f"{file}: added {log.added:,} hits; "
                f"skipped {log.repeated:,} lines seen before and {log.bad:,} bad lines."
            )
            for note in problem_notes(outcome.problems, log.bad):
                self.note(note)
