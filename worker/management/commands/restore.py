from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from blogrec.core.commands import Command as BaseCommand
from worker import home_lock
from worker.backup import BackupError, contents
from worker.backup.restoring import restore


class Command(BaseCommand):
    help = "Load a backup into this site's database and home, whole or not at all."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("path", type=Path)
        parser.add_argument("--replace", action="store_true", help="overwrite a site in use")

    def handle(self, *, path: Path, replace: bool, **_: Any) -> None:
        try:
            with home_lock.held():
                manifest = restore(path, replace=replace)
        except BackupError as error:
            raise CommandError(f"{error} Nothing was restored.") from error
        self.note(f"Restored {contents(manifest)}, as of {manifest['made_at'][:19]} UTC.")
