"""How many events there are and whether any changed, from sums that the database works out.

That costs a twentieth of an export, so a run that builds nothing from them exports none.
"""

import hashlib
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, Max, Q, QuerySet, Sum
from django.utils import timezone

from blogrec.behavior.models import Event, GuestEvent
from blogrec.core.bulk import fetch_rows
from recommend.export import published_posts
from recommend.history import shown_comments


@dataclass(frozen=True)
class Census:
    digest: str
    by_readers: int
    # Publishing a post is an event too.
    by_authors: int


def census(*, in_full: bool) -> Census:
    """Of what `export.event_blocks` would give."""
    sums = [_sums(Event.objects.all(), "user")]
    if in_full:
        sums.append(_sums(GuestEvent.objects.filter(is_counted=True)))
        comments = shown_comments().filter(author__isnull=False)
        sums.append(comments.aggregate(Sum("pk"), Sum("author"), count=Count("*")))
    posts = published_posts().exclude(published_at__gt=timezone.now()).order_by("pk")
    written = fetch_rows(posts.values_list("pk", "author", "published_at"))
    digest = hashlib.sha256(repr((sums, written)).encode()).hexdigest()[:32]
    return Census(digest, sum(one["count"] for one in sums), len(written))


def last_ids() -> list[int]:
    return [model.objects.aggregate(last=Max("pk"))["last"] or 0 for model in (Event, GuestEvent)]


def _sums(events: QuerySet[Any], *others: str) -> dict[str, Any]:
    sums: list[Any] = [Sum(name) for name in ("pk", "post", "kind", "time", *others)]
    return events.aggregate(*sums, count=Count("*"), ends=Count("pk", filter=Q(finished=True)))
