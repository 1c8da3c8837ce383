from typing import Any

from blogrec.core.commands import Command as BaseCommand
from worker.rendering import render_outdated


class Command(BaseCommand):
    help = "Render the posts and comments that an earlier version rendered, as the worker does."

    def handle(self, **_: Any) -> None:
        self.note(f"Rendered {render_outdated():,} posts and comments again.")
