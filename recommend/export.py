"""The database's events and posts as blocks."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import chain
from typing import Any

import numpy as np
from django.db.models import Case, F, Max, QuerySet, Value, When
from django.db.models.expressions import Combinable
from django.db.models.functions import Coalesce, Left
from django.utils import timezone

from blogrec.accounts.models import User
from blogrec.behavior.models import Event, GuestEvent
from blogrec.blog.models import Post, Tag
from blogrec.core.bulk import Column, batches, columns_of, fetch_rows
from hadoop.blocks import Block, join_blocks, take_rows
from hadoop.kernels.content import characters_read, text_block
from hadoop.kernels.visits import COMMENT, NO_TIME, WRITTEN
from recommend.history import RELEASED, event_rows, shown_comments

EVENTS_PER_BLOCK = 200_000
# Guests are numbered from here, above every account.
FIRST_GUEST = 2**30


def post_id_limit() -> int:
    return (Post.objects.aggregate(last=Max("pk"))["last"] or 0) + 1


def event_blocks(size: int, *, in_full: bool) -> Iterator[Block]:
    """Whole users. Posts from `size` up were written since the export began.

    item-cf needs no times, comments or guests, which `in_full` adds.
    """
    now = int(timezone.now().timestamp())
    others = chain([_authorless_posts()], _guest_blocks()) if in_full else ()
    for block in chain(_user_blocks(in_full), others):
        order = np.argsort(block["user"].astype(np.int64) << 33 | _post_and_kind(block))
        block = take_rows(block, order[block["post"][order] < size])
        if in_full:
            # One event from a wrong clock would otherwise trend above all others.
            block["time"][block["time"] > now + 86400] = NO_TIME
        if len(block["user"]):
            yield block


def published_posts() -> QuerySet[Post]:
    """All that someone may see, now or later. Who may is decided when serving."""
    return Post.objects.filter(status__in=RELEASED, is_page=False)


def stamp_of(updated_at: datetime) -> int:
    return round(updated_at.timestamp() * 1e6)


def text_blocks(post_ids: Sequence[int], post_count: int) -> Iterator[Block]:
    """Title and tags count twice. `post_count` is that of the whole site."""
    opening = Left("body", characters_read(post_count))
    for ids in batches(post_ids):
        tags: dict[int, list[str]] = {}
        for post, name in Tag.objects.filter(posts__in=ids).values_list("posts", "name"):
            tags.setdefault(post, []).append(name)
        posts = Post.objects.filter(pk__in=ids).order_by("pk")
        if rows := fetch_rows(posts.values_list("pk", "title", "summary", opening)):
            texts = ["\n".join([title, *tags.get(pk, ())] * 2 + text) for pk, title, *text in rows]
            yield text_block([row[0] for row in rows], texts)


def _user_blocks(in_full: bool) -> Iterator[Block]:
    first, last_user = 0, User.objects.aggregate(last=Max("pk"))["last"] or 0
    while first <= last_user:
        last = _boundary(Event.objects.filter(user__gte=first), "user_id") or last_user
        done = _events(Event.objects.filter(user__gte=first, user__lte=last), in_full)
        written = published_posts().filter(author__gte=first, author__lte=last)
        written = written.exclude(published_at__gt=timezone.now())
        others = [event_rows(written.values_list("author_id", "id", "published_at"), WRITTEN)]
        if in_full:
            comments = shown_comments().filter(author__gte=first, author__lte=last)
            others.append(event_rows(comments.values_list("author", "post", "created_at"), COMMENT))
        yield join_blocks([done, *others])
        first = last + 1


def _authorless_posts() -> Block:
    """Their publication counts like any other, under a user id that no account has."""
    posts = published_posts().filter(author=None, published_at__lte=timezone.now())
    return event_rows(((0, *row) for row in posts.values_list("id", "published_at")), WRITTEN)


def _guest_blocks() -> Iterator[Block]:
    counted = GuestEvent.objects.filter(is_counted=True)
    left, number = counted, FIRST_GUEST
    while True:
        last = _boundary(left, "guest")
        events = left.filter(guest__lte=last) if last else left
        if rows := fetch_rows(events.values_list("guest", "post", "kind", _time_and_finish())):
            guests, posts, kinds, times = zip(*rows, strict=True)
            users = number + np.unique(guests, return_inverse=True)[1]
            yield _block(users, np.array(posts), np.array(kinds)) | _unpacked(np.array(times))
            number = int(users.max()) + 1
        if not last:
            return
        left = counted.filter(guest__gt=last)


def _boundary(events: QuerySet[Any], reader: str) -> Any:
    """The last reader of the next block, or None if all the rest fit."""
    readers = events.order_by(reader).values_list(reader, flat=True)
    return next(iter(readers[EVENTS_PER_BLOCK : EVENTS_PER_BLOCK + 1]), None)


def _events(events: QuerySet[Event], with_times: bool) -> Block:
    # Three columns in one number: the cost is per value.
    columns = [
        F("user_id") * 2**32 + F("post_id") * 4 + F("kind"),
        *[_time_and_finish()] * with_times,
    ]
    rows = fetch_rows(events.values_list(*map(Column, columns)))
    packed, *times = (np.array(column, np.int64) for column in columns_of(rows))
    block = _block(packed >> 32, packed >> 2 & 2**30 - 1, packed & 3)
    return block | _unpacked(times[0]) if with_times else block


def _time_and_finish() -> Combinable:
    time = Coalesce("time", Value(NO_TIME), output_field=Event._meta.get_field("time"))
    return time * 2 + Case(When(finished=True, then=1), default=0)


def _unpacked(times_and_finishes: np.ndarray) -> Block:
    return {"time": times_and_finishes >> 1, "finished": (times_and_finishes & 1).astype(bool)}


def _block(users: np.ndarray, posts: np.ndarray, kinds: np.ndarray) -> Block:
    return {"user": users.astype("i4"), "post": posts.astype("i4"), "kind": kinds.astype("i1")}


def _post_and_kind(block: Block) -> np.ndarray:
    return block["post"].astype(np.int64) << 3 | block["kind"]
