"""What a reader has done, read at request time so that their last act already counts."""

from collections.abc import Iterable, Sequence
from datetime import datetime

import numpy as np
from django.db.models import QuerySet

from blogrec.behavior.readers import Reader
from blogrec.blog.models import Post
from blogrec.comments.models import Comment
from hadoop.blocks import Block, join_blocks
from hadoop.kernels.ranking import History
from hadoop.kernels.visits import COMMENT, NO_TIME, WRITTEN, visits_of

RELEASED = (Post.Status.PUBLISHED, Post.Status.FRIENDS)
# Older ones no longer steer the ranking; the database still keeps their posts out of it.
_EVENTS, _OWN_WORDS = 3000, 100


def history_of(reader: Reader) -> History:
    rows = reader.events().order_by("-time").values_list("post_id", "kind", "time")[:_EVENTS]
    table = [(0, post, kind, NO_TIME if time is None else time) for post, kind, time in rows]
    blocks = [_as_block(table)]
    if user := reader.viewer.pk:
        written = Post.objects.filter(author=user, status__in=RELEASED).order_by("-pk")
        comments = shown_comments().filter(author=user).order_by("-pk")
        blocks += [
            event_rows(written.values_list("author", "pk", "published_at")[:_OWN_WORDS], WRITTEN),
            event_rows(comments.values_list("author", "post", "created_at")[:_OWN_WORDS], COMMENT),
        ]
    events = join_blocks(blocks)
    events["user"][:] = 0
    return History(visits_of(events))


def shown_comments() -> QuerySet[Comment]:
    return Comment.objects.filter(status=Comment.Status.PUBLISHED)


def event_rows(rows: Iterable[tuple[int | None, int, datetime | None]], kind: int) -> Block:
    """Events of one kind, from rows of user, post and time."""
    return _as_block(
        [
            (user, post, kind, int(time.timestamp()) if time else NO_TIME)
            for user, post, time in rows
        ]
    )


def _as_block(table: Sequence[tuple[int | None, int, int, int]]) -> Block:
    columns = np.array(table, np.int64).reshape(-1, 4).T
    types = {"user": "i4", "post": "i4", "kind": "i1", "time": "i8"}
    return {name: column.astype(types[name]) for name, column in zip(types, columns, strict=True)}
