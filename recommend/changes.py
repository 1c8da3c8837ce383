"""Reading the events that came after a run, with the few earlier ones that they belong with."""

from datetime import UTC, datetime
from typing import Any, NamedTuple

import numpy as np
from django.db.models import QuerySet, Value
from django.db.models.functions import Coalesce

from blogrec.behavior.models import Event, GuestEvent
from blogrec.core.bulk import fetch_rows
from hadoop.blocks import Block, join_blocks
from hadoop.kernels.visits import COMMENT, NO_TIME, WRITTEN
from recommend import export
from recommend.history import shown_comments
from recommend.parts import Part


class Sources(NamedTuple):
    """The rows that events are made of, a query for each table."""

    accounts: QuerySet[Any]
    guests: QuerySet[Any]
    posts: QuerySet[Any]
    comments: QuerySet[Any]

    @classmethod
    def until(cls, now: datetime) -> "Sources":
        return cls(
            Event.objects.all(),
            GuestEvent.objects.filter(is_counted=True),
            export.published_posts().filter(published_at__lte=now),
            shown_comments().filter(author__isnull=False, created_at__lte=now),
        )

    def uncounted_by(self, trends: Part) -> "Sources":
        then = datetime.fromtimestamp(trends.built_at, UTC)
        return Sources(
            self.accounts.filter(pk__gt=trends.last_events[0]),
            self.guests.filter(pk__gt=trends.last_events[1]),
            self.posts.filter(published_at__gt=then),
            self.comments.filter(created_at__gt=then),
        )

    def events(self, trends: Part) -> Block:
        """Those that the trends have not counted are `is_new`."""
        time = Coalesce("time", Value(NO_TIME), output_field=Event._meta.get_field("time"))
        accounts = _columns(self.accounts, "pk", time, "user", "post", "kind")
        guests = _columns(self.guests, "pk", time, "guest", "post", "kind")
        guests[2] = export.FIRST_GUEST + np.unique(guests[2], return_inverse=True)[1]
        blocks = [
            _block(ids > last, *others)
            for (ids, *others), last in zip((accounts, guests), trends.last_events, strict=True)
        ]
        for (dates, authors, posts), kind in (
            (_columns(self.posts, "published_at", "author", "pk"), WRITTEN),
            (_columns(self.comments, "created_at", "author", "post"), COMMENT),
        ):
            times = np.array([date.replace(tzinfo=UTC).timestamp() for date in dates])
            users, kinds = np.array([one or 0 for one in authors]), np.full(len(posts), kind)
            blocks.append(_block(times > trends.built_at, times, users, posts, kinds))
        return join_blocks(blocks)


def _columns(rows: QuerySet[Any], *fields: Any) -> list[np.ndarray]:
    found = fetch_rows(rows.values_list(*fields))
    return [np.array([row[column] for row in found]) for column in range(len(fields))]


def _block(*columns: np.ndarray) -> Block:
    types = {"is_new": "?", "time": "i8", "user": "i4", "post": "i4", "kind": "i1"}
    return {name: one.astype(types[name]) for name, one in zip(types, columns, strict=True)}
