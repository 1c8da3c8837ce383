from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from blogrec.behavior.event_files import read_events
from blogrec.behavior.importing import store_events
from blogrec.core.commands import Command as BaseCommand
from blogrec.core.files import reading
from blogrec.core.times import DATE_ORDERS, TimeReader


class Command(BaseCommand):
    help = "Import CSV user,post,event[,time], where event is view, finish, like or favorite."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--create-posts", action="store_true", help="add unknown posts, empty")
        parser.add_argument("--date-order", choices=DATE_ORDERS, help="for dates like 01/02/2024")

    def handle(self, *, file: Path, create_posts: bool, date_order: str | None, **_: Any) -> None:
        with reading(file) as lines:
            events = read_events(lines, TimeReader(date_order))
            added = store_events(events, create_posts=create_posts)
        self.note(
            f"Read {len(events):,} rows. Added {added['events']:,} events, "
            f"{added['users']:,} users and {added['posts']:,} posts."
        )
