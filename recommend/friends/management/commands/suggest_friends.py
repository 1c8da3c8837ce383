from collections.abc import Iterable
from typing import Any

from django.core.management.base import CommandError, CommandParser

from blogrec.accounts.models import User
from blogrec.accounts.queries import called
from blogrec.core.commands import Command as BaseCommand
from blogrec.core.commands import positive
from blogrec.core.queries import live_run
from recommend.friends.everyone import everyones_suggestions
from recommend.friends.serving import friends_of_friends


class Command(BaseCommand):
    help = "Print CSV user,suggestion,common_friends, best first: people who share friends."

    def add_arguments(self, parser: CommandParser) -> None:
        who = parser.add_mutually_exclusive_group(required=True)
        who.add_argument("--all", action="store_true", help="every active user")
        who.add_argument("--user", help="a user name")
        parser.add_argument("--top", type=positive, default=10)

    def handle(self, *, user: str | None, top: int, **_: Any) -> None:
        rows: Iterable[tuple[str, str, int]]
        if user is None:
            rows = everyones_suggestions(top)
        elif one := called(User.objects.filter(is_active=True), user).first():
            found = friends_of_friends(one, top)
            rows = [(one.username, person.username, len(common)) for person, common in found]
        else:
            raise CommandError(f"There is no active user {user!r}.")
        if not (run := live_run("friends")):
            self.note("`run_job friends` has not run yet, so there is nobody to suggest.")
        elif top > (kept := run.details.get("list_length", top)):
            self.note(f"The job keeps the best {kept:,} people for each user.")
        self.write_csv(["user", "suggestion", "common_friends"], rows)
