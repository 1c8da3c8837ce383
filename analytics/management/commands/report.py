from typing import Any

from django.core.management.base import CommandParser
from django.utils.module_loading import autodiscover_modules

from analytics.report_registry import REPORTS
from blogrec.core.commands import Command as BaseCommand


class Command(BaseCommand):
    help = "Print a report as CSV."

    def add_arguments(self, parser: CommandParser) -> None:
        autodiscover_modules("reports")
        parser.add_argument("name", choices=sorted(REPORTS))

    def handle(self, *, name: str, **_: Any) -> None:
        report = REPORTS[name]
        self.write_csv(report.header, report.rows())
