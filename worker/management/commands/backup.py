from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser
from django.utils import timezone

from blogrec.core.commands import Command as BaseCommand
from worker.backup import BackupError, contents
from worker.backup.saving import save


class Command(BaseCommand):
    help = "Save the database and the home's files in one zip file. The site may keep running."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("path", type=Path, help="a new file, or a folder for a dated one")

    def handle(self, *, path: Path, **_: Any) -> None:
        if path.is_dir():
            path /= f"blogrec-{timezone.now():%Y%m%dT%H%M%SZ}.zip"
        try:
            manifest = save(path)
        except BackupError as error:
            raise CommandError(error) from error
        self.note(f"Saved {contents(manifest)}.")
        self.stdout.write(str(path))
