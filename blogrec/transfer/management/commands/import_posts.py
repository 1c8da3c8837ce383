import gc
from argparse import ArgumentTypeError
from pathlib import Path
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.base import CommandParser
from django.utils import translation

from blogrec.core.commands import Command as BaseCommand
from blogrec.core.times import DATE_ORDERS
from blogrec.mirror.addresses import blog_address
from blogrec.transfer.authors import check_chosen
from blogrec.transfer.importing import import_posts
from blogrec.transfer.records import Person
from blogrec.transfer.report import Report, Total

_SUMMARY = {
    "Posts": [Total.ADDED, Total.UPDATED, Total.UNCHANGED],
    "Among them": [Total.PAGES, Total.DRAFTS, Total.SCHEDULED, Total.PRIVATE, Total.MIRRORED],
    "New": [Total.USERS, Total.COMMENTS, Total.IMAGES, Total.REDIRECTS],
}


def username(text: str) -> str:
    return Person(text.strip()).username


def pair(text: str) -> tuple[str, str]:
    name, _, account = text.rpartition("=")
    if not (name.strip() and account.strip()):
        raise ArgumentTypeError(f"expected OLD=USERNAME, not {text!r}")
    return username(name), username(account)


def address(text: str) -> str:
    try:
        return blog_address(text)
    except ValidationError as error:
        raise ArgumentTypeError(error.messages[0]) from None


class Command(BaseCommand):
    help = "Import JSON Lines, a WordPress export, or Markdown: a file, a folder or a zip archive."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("path", type=Path)
        parser.add_argument("--author", type=username, default="", help="for posts that name none")
        parser.add_argument(
            "--map",
            type=pair,
            action="append",
            default=[],
            metavar="OLD=USERNAME",
            help="give an author's posts to an existing account; may be repeated",
        )
        parser.add_argument("--source", default="", help="a name that tells this blog from others")
        parser.add_argument(
            "--mirror", type=address, metavar="URL", help="the blog stays at this address"
        )
        parser.add_argument(
            "--copy-images", action="store_true", help="download other sites' images"
        )
        parser.add_argument("--date-order", choices=DATE_ORDERS, help="for dates like 01/02/2024")
        parser.add_argument("--dry-run", action="store_true", help="report, but store nothing")

    @translation.override("en")
    def handle(self, *, path: Path, verbosity: int, **options: Any) -> None:
        chosen = {
            name: options[name]
            for name in ("author", "source", "mirror", "date_order", "dry_run", "copy_images")
        }
        # Rendering makes many short-lived objects, and each full collection would walk Django too.
        gc.freeze()
        try:
            report = import_posts(path, accounts=dict(options["map"]), **chosen)
        finally:
            gc.unfreeze()
        self._summarize(report, in_full=verbosity > 1)
        # A dry run shows its plan first, and then fails as the import would.
        check_chosen(report)

    def _summarize(self, report: Report, *, in_full: bool) -> None:
        for heading, totals in _SUMMARY.items():
            shown = [total for total in totals if report.totals[total] or heading == "Posts"]
            if shown:
                counts = (f"{report.totals[total]:,} {total}" for total in shown)
                self.note(f"{heading}: {', '.join(counts)}.")
        for listing in report.listings(None) if in_full else report.listings():
            self.note(f"{listing.kind.label}:")
            for subject, count in listing.examples:
                self.note(f"  {subject} ({count:,} times)" if count > 1 else f"  {subject}")
            if listing.more:
                self.note(f"  and {listing.more:,} more, which -v 2 lists")
        if report.number:
            self.note(f"To take it back: undo_import posts {report.number}")
        if report.dry_run:
            self.note("This was a dry run. Nothing was stored.")
