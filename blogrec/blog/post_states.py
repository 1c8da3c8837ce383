"""Which of some posts a viewer may see right now, and in what state they are.

Whatever is kept in memory about a post is kept under its state, so it cannot go stale.
"""

from copy import copy
from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import QuerySet
from django.utils import timezone

from blogrec.accounts.models import Viewer
from blogrec.blog.loading import load_posts
from blogrec.blog.models import Post
from blogrec.core.compiled import compiled, padded
from blogrec.core.memo import Memo


class PostState(NamedTuple):
    id: int
    status: str
    updated_at: datetime
    author__username: str | None
    author__nickname: str | None
    author__avatar: str | None
    author__bio: str | None


class Counts(NamedTuple):
    like_count: int
    favorite_count: int
    comment_count: int


_COLUMNS = (*PostState._fields, *Counts._fields)
_whole_posts: Memo[Post] = Memo(16 * 2**20, lambda post: 2 * len(post.html) + 8000)


def listed_states(viewer: Viewer, ids: list[int]) -> dict[int, tuple[PostState, Counts]]:
    """By id, of those that the viewer may find in a list."""
    rows = _listed(viewer, timezone.now(), padded(ids)) if ids else []
    return {row[0]: _split(row) for row in rows}


def live_post(viewer: Viewer, slug: str, edition: int) -> tuple[Post, PostState] | None:
    """The post at this address, with its present counts, if it is live and the viewer's to see."""
    for *row, reader_count in _at(viewer, timezone.now(), slug):
        state, counts = _split(row)
        if post := copy(whole_post(state, edition)):
            vars(post).update(counts._asdict(), reader_count=reader_count)
            return post, state
    return None


def whole_post(state: PostState, edition: int) -> Post | None:
    """For reading only, as requests share it. None if its status has changed since."""
    if post := _whole_posts.get((state, edition)):
        return post
    post = load_posts([state.id], with_html=True).get(state.id)
    return (
        _whole_posts.put((state, edition), post) if post and post.status == state.status else None
    )


def _split(row: Any) -> tuple[PostState, Counts]:
    return PostState(*row[: len(PostState._fields)]), Counts(*row[len(PostState._fields) :])


@compiled
def _listed(viewer: Viewer, now: datetime, ids: list[int]) -> QuerySet[Post, Any]:
    posts = Post.objects.visible_to(viewer, now=now).filter(pk__in=ids, is_page=False)
    return posts.values_list(*_COLUMNS)


@compiled
def _at(viewer: Viewer, now: datetime, slug: str) -> QuerySet[Post, Any]:
    posts = Post.objects.visible_to(viewer, now=now).filter(slug=slug)
    return posts.values_list(*_COLUMNS, "reader_count")
