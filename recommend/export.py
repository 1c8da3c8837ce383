"""The database's events as blocks, and the stages to run on them."""

import math
from collections.abc import Iterator
from itertools import chain
from typing import Any

import numpy as np
from django.conf import settings
from django.db.models import F, Max, QuerySet, Value

from blogrec.accounts.models import User
from blogrec.behavior.models import Event
from blogrec.blog.models import Post
from blogrec.core.bulk import fetch_rows
from blogrec.core.progress import progress
from blogrec.core.registry import Plan, Stage, Workspace
from hadoop.blocks import Block, write_blocks

EVENTS_PER_BLOCK = 200_000
EVENTS_PER_PARTITION = 4_000_000
# The kind that hadoop.kernels.item_cf gives to a user's own posts.
_WRITTEN = 0


def plan_item_cf(workspace: Workspace) -> Plan:
    size = (Post.objects.aggregate(last=Max("pk"))["last"] or 0) + 1
    events = workspace.input / "events"
    records = 0

    def counted() -> Iterator[Block]:
        nonlocal records
        for block in progress(event_blocks(size), "Exporting", unit="block"):
            records += int(np.count_nonzero(block["kind"]))
            yield block

    write_blocks(events, counted())
    stages = [
        Stage(
            "neighbors",
            "hadoop.post_neighbors:PostNeighbors",
            [events],
            {"size": size, "top": settings.RECOMMEND_NEIGHBORS, "cap": settings.RECOMMEND_USER_CAP},
            partitions=math.ceil(records / EVENTS_PER_PARTITION),
        ),
        Stage(
            "lists",
            "hadoop.user_lists:UserLists",
            [events],
            {"size": size, "top": settings.RECOMMEND_LIST_LENGTH},
            shipped={"neighbors": workspace.output("neighbors")},
        ),
    ]
    return Plan(stages if records else [], records, {"algorithm": "item-cf"})


def event_blocks(size: int) -> Iterator[Block]:
    """Whole users, in order of id. Posts from `size` up were written since the export began."""
    first, last_user = 0, User.objects.aggregate(last=Max("pk"))["last"] or 0
    while first <= last_user:
        ahead = Event.objects.filter(user__gte=first).order_by("user_id")
        boundary = ahead.values_list("user_id", flat=True)[EVENTS_PER_BLOCK : EVENTS_PER_BLOCK + 1]
        last = next(iter(boundary), last_user)
        done = Event.objects.filter(user__gte=first, user__lte=last)
        written = Post.objects.filter(author__gte=first, author__lte=last)
        packed = np.concatenate(
            [_packed(done, "user_id", "post_id", F("kind")), _packed(written, "author_id", "id")]
        )
        packed.sort()
        packed = packed[(packed >> 2 & 2**30 - 1) < size]
        if len(packed):
            yield {
                "user": (packed >> 32).astype(np.int32),
                "post": (packed >> 2 & 2**30 - 1).astype(np.int32),
                "kind": (packed & 3).astype(np.int8),
            }
        first = last + 1


def _packed(rows: QuerySet[Any], user: str, post: str, kind: Any = None) -> np.ndarray:
    """One number a row: the driver's cost is per value."""
    number = F(user) * 2**32 + F(post) * 4 + (kind or Value(_WRITTEN))
    numbers = fetch_rows(rows.values_list(number))
    return np.fromiter(chain.from_iterable(numbers), np.int64, len(numbers))
