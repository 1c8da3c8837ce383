from pathlib import Path
from typing import Any

import orjson
from django.contrib.auth.models import AnonymousUser
from django.core.management.base import CommandError, CommandParser

from blogrec.blog.models import Post
from blogrec.core.bulk import batches, fetch_rows
from blogrec.core.commands import Command as BaseCommand
from blogrec.core.commands import positive
from blogrec.core.files import BadInput
from blogrec.core.progress import progress
from search import delta
from search.models import QUERY_LENGTH
from search.queries import Searcher
from search.query_files import read_queries


class Command(BaseCommand):
    help = "Search as a guest. Reads JSON Lines {id, text} and writes {id, posts: [keys]}."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--queries", type=Path, required=True, metavar="FILE")
        parser.add_argument("--top", type=positive, default=10)

    def handle(self, *, queries: Path, top: int, **_: Any) -> None:
        try:
            asked = read_queries(queries)
        except BadInput as error:
            raise CommandError(error) from error
        # No worker may be running to do this.
        delta.refresh(rounds=delta.ROUNDS_TO_CATCH_UP)
        searcher = Searcher(AnonymousUser())
        if len(searcher.reader.delta.posts) >= delta.MOST_POSTS:
            self.note("Some posts may be missing from the index: run `run_job search-index`.")
        for batch in batches(progress(asked, "Searching", unit="query"), 200):
            found = [self._search(searcher, name, text, top) for name, text in batch]
            keys = _keys({post for ids in found for post in ids})
            for (name, _text), ids in zip(batch, found, strict=True):
                answer = {"id": name, "posts": [keys[post] for post in ids if post in keys]}
                self.stdout.write(orjson.dumps(answer).decode())

    def _search(self, searcher: Searcher, name: object, text: str, top: int) -> list[int]:
        if len(text) > QUERY_LENGTH:
            self.note(f"Query {name} was not searched: it has over {QUERY_LENGTH:,} characters.")
            return []
        return searcher.search(text, limit=top).ids


def _keys(ids: set[int]) -> dict[int, str]:
    keys = Post.objects.order_by().values_list("pk", "key")
    return dict(row for some in batches(ids) for row in fetch_rows(keys.filter(pk__in=some)))
