from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from blogrec.blog.importing.jsonl import read_posts
from blogrec.blog.importing.store import store_posts
from blogrec.core.commands import Command as BaseCommand
from blogrec.core.times import DATE_ORDERS, TimeReader


class Command(BaseCommand):
    help = "Import posts from JSON Lines: id, title, text; optional author, date, category, tags."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("path", type=Path)
        parser.add_argument("--date-order", choices=DATE_ORDERS, help="for dates like 01/02/2024")

    def handle(self, *, path: Path, date_order: str | None, **_: Any) -> None:
        counts = store_posts(read_posts(path, TimeReader(date_order)))
        summary = (
            f"{counts[outcome]:,} {outcome}" for outcome in ("added", "updated", "unchanged")
        )
        self.note(f"Posts: {', '.join(summary)}.")
