from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from blogrec.core.commands import Command as BaseCommand
from blogrec.core.files import reading
from blogrec.friends.friend_files import read_friends
from blogrec.friends.importing import store_friends


class Command(BaseCommand):
    help = "Import CSV user,friend, or lines of names: a user, then their friends."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *, file: Path, **_: Any) -> None:
        with reading(file) as lines:
            pairs = read_friends(lines)
            added = store_friends(pairs)
        self.note(
            f"Read {pairs['friend'].count():,} pairs. "
            f"Added {added['friendships']:,} friendships and {added['users']:,} users."
        )
        if added["blocked"]:
            self.note(f"Left out {added['blocked']:,} pairs in which one has blocked the other.")
