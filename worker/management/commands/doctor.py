from typing import Any

from django.core.management.base import CommandError

from blogrec.core.commands import Command as BaseCommand
from worker.health import examine


class Command(BaseCommand):
    help = "Check each part of the site, and say how to fix what fails."

    def handle(self, **_: Any) -> None:
        styles = {
            "ok": self.style.SUCCESS,
            "failed": self.style.ERROR,
            "unknown": self.style.WARNING,
        }
        failed = []
        for finding in examine(thorough=True):
            state = styles[finding.state](f"{finding.state:9}")
            self.stdout.write(f"{state}{finding.name:18} {finding.detail}")
            if finding.state == "failed":
                self.stdout.write(f"{'':28}Fix: {finding.fix}")
                failed.append(finding.name)
        if failed:
            raise CommandError(f"Failed: {', '.join(failed)}.")
