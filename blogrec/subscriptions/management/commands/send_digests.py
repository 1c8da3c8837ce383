from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError

from blogrec.core.commands import Command as BaseCommand
from blogrec.mail.outbox import can_send_mail
from blogrec.subscriptions.sending import send_digests


class Command(BaseCommand):
    help = "Sends the weekly digests that are due. The worker does this too."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--now", action="store_true", help="to everyone with something new")

    def handle(self, *args: Any, **options: Any) -> None:
        if not can_send_mail():
            raise CommandError("The site has no mail server. Set BLOGREC_SMTP_HOST.")
        done = send_digests(to_everyone=options["now"])
        self.stdout.write(f"Digests sent: {done.digests}")
        if done.failures:
            raise CommandError(f"Some mail was not sent, and is kept for later. {done.error}")
