"""Which of the index's matches one viewer may see, asked of the database at each search."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

from django.db import connection
from django.db.models import Exists, OuterRef
from django.db.models.expressions import RawSQL

from blogrec.accounts.models import Viewer
from blogrec.blog.models import Post, PostQuerySet
from blogrec.core.bulk import batches, fetch_rows

_IDS = "/* ids */"
_MOST_BOUND = 100


def listed(ids: Iterable[int]) -> RawSQL:
    """For an `in` lookup of however many ids."""
    return RawSQL(",".join(str(int(post)) for post in ids) or "NULL", [])


def among(posts: PostQuerySet, ids: Sequence[int]) -> PostQuerySet:
    """The posts with these ids, however many."""
    return _among(posts, listed(ids))


def _among(posts: PostQuerySet, ids: RawSQL) -> PostQuerySet:
    # The rule is a subquery so that the ids lead, not an index that the rule happens to fit.
    chosen = Post.objects.filter(pk__in=ids).order_by()
    return chosen.filter(Exists(posts.filter(pk=OuterRef("pk"))))


class Sight:
    def __init__(self, viewer: Viewer) -> None:
        self.posts = Post.objects.visible_to(viewer)

    @cached_property
    def _statement(self) -> tuple[str, Any]:
        """Written once, since writing it takes longer than running it."""
        return _among(self.posts, RawSQL(_IDS, [])).values_list("pk").query.sql_with_params()

    def visible(self, ids: list[int]) -> list[int]:
        statement, parameters = self._statement
        if len(ids) <= _MOST_BOUND:
            # The text then repeats, and SQLite reuses what it compiled. The ids come first in it.
            written, parameters = ["%s"] * len(ids), (*ids, *parameters)
        else:
            written = [str(post) for post in ids]
        with connection.cursor() as cursor:
            cursor.execute(statement.replace(_IDS, ",".join(written) or "NULL"), parameters)
            found = {post for (post,) in cursor.fetchall()}
        return [post for post in ids if post in found]

    def texts(self, ids: list[int]) -> Iterator[tuple[Any, ...]]:
        """Id, title, summary and HTML, in no order."""
        for some in batches(ids, 100):
            posts = among(self.posts, some)
            yield from fetch_rows(posts.values_list("pk", "title", "summary", "html"))
