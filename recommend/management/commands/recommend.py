from collections.abc import Iterator
from typing import Any

from django.core.management.base import CommandError, CommandParser

from blogrec.accounts.models import User
from blogrec.accounts.queries import called
from blogrec.behavior.readers import Reader
from blogrec.blog.models import Post
from blogrec.core.bulk import batches
from blogrec.core.commands import Command as BaseCommand
from blogrec.core.commands import positive
from blogrec.core.progress import progress
from recommend.ranker import Ranker
from recommend.stored import LiveResults


class Command(BaseCommand):
    help = "Print CSV user,post,score, best first, as the For you page ranks it."

    def add_arguments(self, parser: CommandParser) -> None:
        who = parser.add_mutually_exclusive_group(required=True)
        who.add_argument("--all", action="store_true", help="every active user")
        who.add_argument("--user", help="a user name")
        parser.add_argument("--top", type=positive, default=10)

    def handle(self, *, user: str | None, top: int, **_: Any) -> None:
        users = User.objects.filter(is_active=True).order_by("pk")
        if user is not None and not (users := called(users, user)):
            raise CommandError(f"There is no active user {user!r}.")
        if not LiveResults().run:
            self.note("`run_job recommend` has not run yet, so this is the hot list.")
        keys = dict(Post.objects.values_list("pk", "key"))

        def rows() -> Iterator[tuple[str, str, float]]:
            for batch in batches(progress(users.defer("bio"), "Ranking", unit="user"), 200):
                # Read again now and then, as a new run may replace the results meanwhile.
                results = LiveResults()
                for one in batch:
                    for pick in Ranker(Reader(one), results).for_reader(top):
                        if pick.post in keys:
                            yield one.username, keys[pick.post], float(f"{pick.score:.6g}")

        self.write_csv(["user", "post", "score"], rows())
