"""The site's latest visits, which the 5-second task keeps in a file beside the run's trends."""

from datetime import UTC, datetime
from typing import Any

import numpy as np
from django.db.models import Count, Max, QuerySet
from django.utils import timezone

from blogrec.behavior.models import Event, GuestEvent
from blogrec.core.bulk import fetch_rows
from blogrec.core.queries import live_run
from hadoop.blocks import Block, join_blocks
from hadoop.kernels import recent
from hadoop.kernels.visits import COMMENT, WRITTEN
from recommend import export, model_files
from recommend.history import shown_comments
from recommend.parts import JOB, Part, parts_of

# What this process last wrote the file from.
_written: list[object] = []


def last_ids() -> list[int]:
    """Taken before an export, so that no event is missed by both it and `store`."""
    return [model.objects.aggregate(last=Max("pk"))["last"] or 0 for model in (Event, GuestEvent)]


def refresh() -> None:
    part = parts_of(live_run(JOB)).get("trends")
    if not (part and part.last_events):
        return
    # Counts as well as ids, since a commit may be late and a like may be taken back.
    state = [part, *(rows.aggregate(Count("pk"), Max("pk")) for rows in _uncounted(part))]
    if state != _written:
        store(part)
        _written[:] = state


def store(trends: Part) -> None:
    now, (last_event, last_of_guests) = timezone.now(), trends.last_events
    accounts, guests = (
        _newest(rows.filter(time__lte=now.timestamp()), "time", "pk", reader, "post", "kind")
        for rows, reader in ((Event.objects.all(), "user"), (_of_guests(), "guest"))
    )
    guests[2] = export.FIRST_GUEST + np.unique(guests[2], return_inverse=True)[1]
    blocks = [
        _block(time, user, post, kind, ids > last)
        for (time, ids, user, post, kind), last in (
            (accounts, last_event),
            (guests, last_of_guests),
        )
    ]
    posts = export.published_posts().filter(published_at__lte=now)
    comments = shown_comments().filter(author__isnull=False)
    for (dates, authors, ids), kind in (
        (_newest(posts, "published_at", "author", "pk"), WRITTEN),
        (_newest(comments, "created_at", "author", "post"), COMMENT),
    ):
        times = np.array([date.replace(tzinfo=UTC).timestamp() for date in dates])
        users = np.array([author or 0 for author in authors])
        blocks.append(_block(times, users, ids, np.full(len(ids), kind), times > trends.built_at))
    events = recent.latest(join_blocks(blocks))
    model_files.save(trends.run, "recent", recent.visits_by_time(events))


def _uncounted(trends: Part) -> list[QuerySet[Any]]:
    last_event, last_of_guests = trends.last_events
    then = datetime.fromtimestamp(trends.built_at, UTC)
    return [
        Event.objects.filter(pk__gt=last_event),
        _of_guests().filter(pk__gt=last_of_guests),
        export.published_posts().filter(published_at__range=(then, timezone.now())),
        shown_comments().filter(created_at__gt=then),
    ]


def _of_guests() -> QuerySet[GuestEvent]:
    return GuestEvent.objects.filter(is_counted=True)


def _newest(rows: QuerySet[Any], time: str, *others: str) -> list[np.ndarray]:
    found = fetch_rows(rows.order_by(f"-{time}").values_list(time, *others)[: recent.EVENTS_KEPT])
    return [np.array([row[column] for row in found]) for column in range(len(others) + 1)]


def _block(*columns: np.ndarray) -> Block:
    types = {"time": "i8", "user": "i4", "post": "i4", "kind": "i1", "is_new": "?"}
    return {name: one.astype(types[name]) for name, one in zip(types, columns, strict=True)}
