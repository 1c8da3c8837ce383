from typing import Any

from django.conf import settings
from django.core.management.base import CommandError, CommandParser

from blogrec.core.commands import Command as BaseCommand
from blogrec.meaning.fetching import FetchFailed, fetch


class Command(BaseCommand):
    help = "Get the text model, from a model hub or a folder, and make it the site's."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("source", nargs="?", metavar="NAME|FOLDER")

    def handle(self, *, source: str | None, **_: Any) -> None:
        try:
            manifest = fetch(source or settings.TEXT_MODEL)
        except FetchFailed as error:
            raise CommandError(error) from error
        self.note(f"The site's text model is {manifest.name}.")
