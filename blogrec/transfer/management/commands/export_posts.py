from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from blogrec.accounts.models import User
from blogrec.accounts.queries import called
from blogrec.blog.models import Post
from blogrec.core.commands import Command as BaseCommand
from blogrec.transfer.exporting import export_posts


class Command(BaseCommand):
    help = "Write a zip archive of Markdown, images and comments that import_posts reads."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="the archive to create, such as site.zip")
        parser.add_argument("--user", help="only this user's posts")

    def handle(self, *, file: Path, user: str | None, **_: Any) -> None:
        posts = Post.objects.all()
        if user is not None:
            if not (author := called(User.objects.all(), user).first()):
                raise CommandError(f"There is no user {user!r}.")
            posts = posts.filter(author=author)
        # It holds drafts and private posts.
        file.touch(mode=0o600, exist_ok=False)
        try:
            with file.open("wb") as archive:
                count = export_posts(archive, posts, held_comments=user is None)
        except BaseException:
            file.unlink()
            raise
        self.note(f"Wrote {count:,} posts to {file}.")
