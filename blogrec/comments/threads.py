"""A post's discussion in reading order, in two queries however it branches."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from django.db.models import Case, QuerySet, When

from blogrec.accounts.models import Viewer
from blogrec.blog.models import Post
from blogrec.comments.models import Comment, readable_by
from blogrec.core.compiled import compiled


@dataclass
class Entry:
    """A place in the thread. One that isn't readable is there only for its replies' sake."""

    id: int
    parent: "Entry | None"
    depth: int
    is_readable: bool
    comment: Comment | None = None


def has_any(post: Post, viewer: Viewer) -> bool:
    """The count leaves out held comments, which their writers see."""
    return bool(post.comment_count or (viewer.is_authenticated and _own(post.pk, viewer.pk)))


@compiled
def _own(post: int, user: int) -> QuerySet[Comment, Any]:
    return Comment.objects.filter(post=post, author=user).values_list("pk")[:1]


@compiled
def _latest_first(post: int, viewer: Viewer) -> QuerySet[Comment, Any]:
    readable = Case(When(readable_by(viewer), then=1), default=0)
    comments = Comment.objects.filter(post=post).order_by("-created_at", "-pk")
    return comments.values_list("pk", "parent", readable)


def outline(post: Post, viewer: Viewer) -> list[Entry]:
    """Oldest first, each comment followed by its replies. `fill` then loads a page's text."""
    replies: dict[int | None, list[tuple[int, bool]]] = defaultdict(list)
    for pk, parent_id, readable in _latest_first(post.pk, viewer):
        replies[parent_id].append((pk, bool(readable)))
    entries = []
    waiting = [Entry(pk, None, 0, readable) for pk, readable in replies[None]]
    while waiting:
        entries.append(entry := waiting.pop())
        waiting += [Entry(pk, entry, entry.depth + 1, shown) for pk, shown in replies[entry.id]]
    needed = {entry.id for entry in entries if entry.is_readable}
    for entry in reversed(entries):
        if entry.parent and entry.id in needed:
            needed.add(entry.parent.id)
    return [entry for entry in entries if entry.id in needed]


def fill(post: Post, entries: Iterable[Entry]) -> None:
    """Load the readable comments of these entries, and of those they answer."""
    if wanted := readable_among(entries):
        for comment in post.comments.filter(pk__in=wanted).select_related("author"):
            wanted[comment.pk].comment = comment


def readable_among(entries: Iterable[Entry]) -> dict[int, Entry]:
    """By id, with those that they answer."""
    pairs = ((entry, entry.parent) for entry in entries)
    return {each.id: each for pair in pairs for each in pair if each and each.is_readable}
