from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from blogrec.accounts.models import User
from blogrec.accounts.queries import called
from blogrec.two_step.queries import authenticator_of


class Command(BaseCommand):
    help = "Turn off two-step sign-in for someone who has lost their app and recovery codes."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username")

    def handle(self, *args: Any, username: str, **options: Any) -> None:
        if not (user := called(User.objects.all(), username).first()):
            raise CommandError(f"There is no user {username!r}.")
        if not (authenticator := authenticator_of(user)):
            raise CommandError(f"Two-step sign-in is not on for {user}.")
        authenticator.delete()
        self.stdout.write(f"{user} now signs in with the password alone.")
