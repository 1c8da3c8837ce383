from typing import Any

from django.conf import settings
from django.core.management.base import CommandError, CommandParser

from blogrec.core.commands import Command as BaseCommand
from blogrec.meaning import fetch_state, text_model
from blogrec.meaning.fetching import FetchFailed, fetch

# Smaller files come and go before a line could be read.
_SHOWN_FROM_BYTES = 20_000_000


class Command(BaseCommand):
    help = "Get the text model, from a model hub or a folder, and make it the site's."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "source", nargs="?", metavar="NAME|FOLDER", help=f"default: {settings.TEXT_MODEL}"
        )

    def handle(self, *, source: str | None, **_: Any) -> None:
        source = source or settings.TEXT_MODEL
        self._tenths_shown = -1
        if fetch_state.is_under_way():
            self.note("Waiting for the fetch that is under way.")
        try:
            manifest = fetch(source, self._show_progress)
        except FetchFailed as error:
            if kept := text_model.installed():
                raise CommandError(f"{error} The site keeps {kept.name}.") from error
            meanwhile = "Search and suggestions go by words alone until `fetch_model` succeeds."
            raise CommandError(f"{error} {meanwhile}") from error
        self.note(
            f"The text model is {manifest.name}. "
            "A running site now embeds its posts; so does `run_job meaning`."
        )

    def _show_progress(self, done: int, total: int) -> None:
        """In lines, since under `serve` the output is shared and may be a log."""
        if total >= _SHOWN_FROM_BYTES and (tenths := 10 * done // total) > self._tenths_shown:
            self._tenths_shown = tenths
            self.note(f"Downloading the text model: {done / total:.0%} of {total / 1e6:.0f} MB")
