"""Which of the index's matches one viewer may see, asked of the database at each search."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from functools import cached_property
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet
from django.db.models.expressions import RawSQL
from django.utils import timezone

from blogrec.accounts.models import Viewer
from blogrec.blog.models import Post, PostQuerySet
from blogrec.core.bulk import batches, fetch_rows
from blogrec.core.compiled import compiled

_SIZES = (8, 32, 128, 512)
_AT_ONCE = _SIZES[-1]


def listed(ids: Iterable[int]) -> RawSQL:
    """For an `in` lookup of however many ids."""
    return RawSQL(",".join(str(int(post)) for post in ids) or "NULL", [])


def among(posts: PostQuerySet, ids: Sequence[int]) -> PostQuerySet:
    """The posts with these ids, however many."""
    return _among(posts, listed(ids))


def _among(posts: PostQuerySet, ids: RawSQL | list[int]) -> PostQuerySet:
    # The rule is a subquery so that the ids lead, not an index that the rule happens to fit.
    chosen = Post.objects.filter(pk__in=ids).order_by()
    return chosen.filter(Exists(posts.filter(pk=OuterRef("pk"))))


class VisiblePosts:
    def __init__(self, viewer: Viewer) -> None:
        self._viewer = viewer

    @cached_property
    def posts(self) -> PostQuerySet:
        return Post.objects.visible_to(self._viewer)

    def keep(self, ids: list[int]) -> list[int]:
        """Those that the viewer may see, in the same order."""
        now, found = timezone.now(), set[int]()
        for some in batches(ids, _AT_ONCE):
            # Padded, so that a few statements serve every length.
            padding = some[:1] * (min(size for size in _SIZES if size >= len(some)) - len(some))
            found.update(post for (post,) in _visible(self._viewer, now, [*some, *padding]))
        return [post for post in ids if post in found]

    def texts(self, ids: list[int]) -> Iterator[tuple[Any, ...]]:
        """Id, title, summary and HTML, in no order."""
        for some in batches(ids, 100):
            posts = among(self.posts, some)
            yield from fetch_rows(posts.values_list("pk", "title", "summary", "html"))


@compiled
def _visible(viewer: Viewer, now: datetime, ids: list[int]) -> QuerySet[Post, Any]:
    return _among(Post.objects.visible_to(viewer, now=now), ids).values_list("pk")
