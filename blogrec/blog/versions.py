"""Which of some posts a viewer may see right now, and in what state they are.

Whatever is kept in memory about a post is kept under its version, so it cannot go stale.
"""

from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import Q, QuerySet
from django.utils import timezone

from blogrec.accounts.models import Viewer
from blogrec.blog.models import Post
from blogrec.core.compiled import compiled

_COLUMNS = ["id", "slug", "updated_at", "status", "like_count", "favorite_count", "comment_count"]
_COLUMNS += ["author__username", "author__nickname", "author__avatar"]


class Version(NamedTuple):
    id: int
    slug: str
    state: tuple[Any, ...]

    @property
    def counts(self) -> tuple[int, ...]:
        """Likes, favorites and comments."""
        return self.state[2:5]

    def without_counts(self) -> "Version":
        return self._replace(state=self.state[:2] + self.state[5:])


def versions_of(viewer: Viewer, ids: list[int]) -> list[Version]:
    """In the order of `ids`."""
    rows = {row[0]: row for row in _listed(viewer, timezone.now(), ids)} if ids else {}
    return [Version(row[0], row[1], row[2:]) for post_id in ids if (row := rows.get(post_id))]


def opened(viewer: Viewer, slug: str, others: list[int]) -> tuple[Version, int, set[int]] | None:
    """A live post's version and its readers, and which of `others` are visible too."""
    rows = _opened(viewer, timezone.now(), slug, others)
    for *row, readers in rows:
        if row[1] == slug:
            return Version(row[0], slug, (*row[2:],)), readers, {row[0] for row in rows}
    return None


@compiled
def _listed(viewer: Viewer, now: datetime, ids: list[int]) -> QuerySet[Post, Any]:
    posts = Post.objects.visible_to(viewer, now=now).filter(pk__in=ids, is_page=False)
    return posts.values_list(*_COLUMNS)


@compiled
def _opened(viewer: Viewer, now: datetime, slug: str, others: list[int]) -> QuerySet[Post, Any]:
    posts = Post.objects.visible_to(viewer, now=now).filter(Q(slug=slug) | Q(pk__in=others))
    return posts.values_list(*_COLUMNS, "author__bio", "reader_count")
