from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from blogrec.core import catalogs


class Command(BaseCommand):
    help = "Extract and compile apps' Chinese catalogs, and list what is still untranslated."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("folders", nargs="+", type=Path, help="such as blogrec/blog")

    def handle(self, *args: Any, folders: list[Path], **options: Any) -> None:
        missing = []
        for folder in folders:
            if not (folder / "__init__.py").exists():
                raise CommandError(f"{folder} is not an app's folder.")
            catalogs.extract(folder)
            if (path := folder / catalogs.CATALOG).exists():
                catalogs.compile_catalog(path)
                missing += [f"{path}: {text!r}" for text in catalogs.untranslated(path)]
        if missing:
            raise CommandError("\n".join(["Translate these, then run this again:", *missing]))
