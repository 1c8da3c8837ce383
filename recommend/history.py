"""What a reader has done, read at request time so that their last act already counts."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from typing import Any

import numpy as np
from django.db.models import QuerySet

from blogrec.accounts.models import Viewer
from blogrec.behavior.readers import Reader
from blogrec.blog.models import Post
from blogrec.comments.models import Comment
from blogrec.core.compiled import compiled
from hadoop.blocks import Block, join_blocks
from hadoop.kernels.visits import COMMENT, NO_TIME, WRITTEN, visits_of
from hadoop.ranking.history import History
from recommend.eligible import events_of, guest_of
from recommend.interests.removed import removed_among

RELEASED = (Post.Status.PUBLISHED, Post.Status.FRIENDS)
# Older ones no longer steer the ranking; the database still keeps their posts out of it.
_EVENTS, _OWN_WORDS = 3000, 100


def history_of(reader: Reader, *, has_removed_interests: bool = True) -> History:
    """Knowing that they removed no interest saves a query."""
    if not (reader.is_personalized and reader.key):
        return History(visits_of(_as_block([])))
    rows = _latest_events(reader.viewer, guest_of(reader))
    table = [
        (0, post, kind, NO_TIME if time is None else time, end) for post, kind, time, end in rows
    ]
    blocks = [_as_block(table)]
    if user := reader.viewer.pk:
        blocks += [event_rows(_written(user), WRITTEN), event_rows(_commented(user), COMMENT)]
    events = join_blocks(blocks)
    events["user"][:] = 0
    visits = visits_of(events)
    if not (user and has_removed_interests):
        return History(visits)
    return History(visits, removed_among(user, visits["post"].tolist()))


def shown_comments() -> QuerySet[Comment]:
    return Comment.objects.filter(status=Comment.Status.PUBLISHED)


def event_rows(rows: Iterable[tuple[int | None, int, datetime | None]], kind: int) -> Block:
    """Events of one kind, from rows of user, post and UTC time."""
    return _as_block(
        [
            (user, post, kind, int(time.replace(tzinfo=UTC).timestamp()) if time else NO_TIME, 0)
            for user, post, time in rows
        ]
    )


@compiled
def _latest_events(viewer: Viewer, guest: str) -> QuerySet[Any, Any]:
    events = events_of(viewer, guest).order_by("-time")
    return events.values_list("post", "kind", "time", "finished")[:_EVENTS]


@compiled
def _written(user: int) -> QuerySet[Post, Any]:
    posts = Post.objects.filter(author=user, status__in=RELEASED).order_by("-pk")
    return posts.values_list("author", "pk", "published_at")[:_OWN_WORDS]


@compiled
def _commented(user: int) -> QuerySet[Comment, Any]:
    comments = shown_comments().filter(author=user).order_by("-pk")
    return comments.values_list("author", "post", "created_at")[:_OWN_WORDS]


def _as_block(table: Sequence[tuple[int | None, int, int, int, int]]) -> Block:
    columns = np.array(table, np.int64).reshape(-1, 5).T
    types = {"user": "i4", "post": "i4", "kind": "i1", "time": "i8", "finished": "?"}
    return {name: column.astype(types[name]) for name, column in zip(types, columns, strict=True)}
