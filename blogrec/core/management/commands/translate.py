from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError

from blogrec.core import catalog


class Command(BaseCommand):
    help = "Extract and compile the Chinese catalog, and list what is still untranslated."

    def handle(self, *args: Any, **options: Any) -> None:
        catalog.extract(settings.CODE_ROOT)
        if missing := catalog.untranslated(settings.CODE_ROOT):
            heading = f"Translate these in {catalog.PATH}, then run this again:"
            raise CommandError("\n".join([heading, *map(repr, missing)]))
