"""Which of the index's matches one viewer may see, asked of the database at each search."""

from collections.abc import Iterator, Sequence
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


def among(posts: PostQuerySet, ids: Sequence[int]) -> PostQuerySet:
    """The posts with these ids, however many."""
    return _among(posts, ",".join(str(int(post)) for post in ids) or "NULL")


def _among(posts: PostQuerySet, ids: str) -> PostQuerySet:
    # The rule is a subquery so that the ids lead, not an index that the rule happens to fit.
    listed = Post.objects.filter(pk__in=RawSQL(ids, [])).order_by()
    return listed.filter(Exists(posts.filter(pk=OuterRef("pk"))))


class Sight:
    def __init__(self, viewer: Viewer) -> None:
        self.posts = Post.objects.visible_to(viewer)

    @cached_property
    def _statement(self) -> tuple[str, Any]:
        """Written once, since writing it takes longer than running it."""
        return _among(self.posts, _IDS).values_list("pk").query.sql_with_params()

    def visible(self, ids: list[int]) -> list[int]:
        statement, parameters = self._statement
        if len(ids) <= _MOST_BOUND:
            # The text then repeats, and SQLite reuses what it compiled. The ids come first in it.
            listed, parameters = ["%s"] * len(ids), (*ids, *parameters)
        else:
            listed = [str(post) for post in ids]
        with connection.cursor() as cursor:
            cursor.execute(statement.replace(_IDS, ",".join(listed) or "NULL"), parameters)
            found = {post for (post,) in cursor.fetchall()}
        return [post for post in ids if post in found]

    def texts(self, ids: list[int]) -> Iterator[tuple[Any, ...]]:
        """Id, title, summary and HTML, in no order."""
        for some in batches(ids, 100):
            posts = among(self.posts, some)
            yield from fetch_rows(posts.values_list("pk", "title", "summary", "html"))
