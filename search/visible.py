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
from blogrec.core.bulk import Column, batches, columns_of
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
        self._facts: dict[int, tuple[Any, ...]] = {}

    @cached_property
    def posts(self) -> PostQuerySet:
        return Post.objects.visible_to(self._viewer)

    def keep(self, ids: list[int]) -> list[int]:
        """Those that the viewer may see, in the same order."""
        now, found = timezone.now(), dict[int, tuple[Any, ...]]()
        for some in _in_batches(ids, _AT_ONCE):
            columns = columns_of(_visible(self._viewer, now, some))
            found.update(zip(columns[0], zip(*columns, strict=True), strict=True))
        self._facts |= found
        return [post for post in ids if post in found]

    def facts(self, ids: Sequence[int]) -> list[tuple[Any, ...]]:
        """Id, category, author, language and the UTC date as text, by id. Most came with `keep`."""
        self.keep([post for post in ids if post not in self._facts])
        return [self._facts[post] for post in sorted(ids) if post in self._facts]

    def texts(self, ids: list[int]) -> Iterator[tuple[Any, ...]]:
        """Id, title, summary and HTML, in no order."""
        for some in _in_batches(ids, _SIZES[2]):
            yield from _texts(self._viewer, timezone.now(), some)


def _in_batches(ids: list[int], most: int) -> Iterator[list[int]]:
    """Padded, so that a few statements serve every length."""
    for some in batches(ids, most):
        yield some + some[:1] * (min(size for size in _SIZES if size >= len(some)) - len(some))


@compiled
def _visible(viewer: Viewer, now: datetime, ids: list[int]) -> QuerySet[Post, Any]:
    posts = Post.objects.visible_to(viewer, now=now).filter(pk__in=ids)
    names = ["pk", "category", "author", "language", "published_at"]
    return posts.values_list(*map(Column, names))


@compiled
def _texts(viewer: Viewer, now: datetime, ids: list[int]) -> QuerySet[Post, Any]:
    posts = _among(Post.objects.visible_to(viewer, now=now), ids)
    return posts.values_list("pk", "title", "summary", "html")
