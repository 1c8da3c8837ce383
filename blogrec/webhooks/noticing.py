"""Finding news by comparing what is public with what was announced.

So no way of changing the site can miss a webhook: a schedule, an import or a suspension.
"""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet, Subquery

from blogrec.blog.site_state import site_state
from blogrec.core.bulk import batches
from blogrec.webhooks import queries
from blogrec.webhooks.models import Announced, Delivery, Event, Webhook

AT_ONCE = 500
# A comment that is approved after this many newer ones were written goes unannounced.
RECENT_ROWS = 5000

_compared_at: Any = None


def start_afresh() -> None:
    """For the first webhook: the posts that are public already are no news."""
    Announced.objects.all().delete()
    for rows in batches(list(queries.public_posts().values_list("pk", "revision")), AT_ONCE):
        Announced.objects.bulk_create(
            (Announced(kind="post", subject=pk, revision=number) for pk, number in rows),
            ignore_conflicts=True,
        )


def queue_news(**_: Any) -> None:
    global _compared_at
    if not (webhooks := list(Webhook.objects.all())):
        return
    if (stamp := site_state().stamp) != _compared_at and _queue_posts(webhooks):
        _compared_at = stamp
    _queue_new(webhooks, Event.COMMENT_CREATED, queries.public_comments(), "created_at")
    _queue_new(webhooks, Event.ACCOUNT_CREATED, queries.registered_accounts(), "date_joined")


def _queue_posts(webhooks: Sequence[Webhook]) -> bool:
    """Says whether that was all."""
    known, posts = Announced.objects.filter(kind="post"), queries.public_posts()
    told = known.filter(subject=OuterRef("pk"))
    differing = posts.exclude(Exists(told.filter(revision=OuterRef("revision")))).order_by()
    news = list(
        differing.values_list("pk", "revision", Subquery(told.values("revision")))[:AT_ONCE]
    )
    gone = known.exclude(Exists(posts.filter(pk=OuterRef("subject"))))
    removed = list(gone.values_list("subject", flat=True)[:AT_ONCE])
    # Each is claimed in the transaction that queues it, so a second worker adds nothing.
    for post, revision, before in sorted(news):
        with transaction.atomic():
            if before is None:
                if _claim("post", post, revision):
                    _queue(webhooks, Event.POST_PUBLISHED, post)
            elif known.filter(subject=post, revision=before).update(revision=revision):
                _queue(webhooks, Event.POST_CHANGED, post)
    for post in removed:
        with transaction.atomic():
            if known.filter(subject=post).delete()[0]:
                _queue(webhooks, Event.POST_REMOVED, post)
    return max(len(news), len(removed)) < AT_ONCE


def _queue_new(webhooks: Sequence[Webhook], event: Event, rows: QuerySet[Any], time: str) -> None:
    kind = event.partition(".")[0]
    last = rows.model.objects.order_by("-pk").values_list("pk", flat=True).first() or 0
    known = Announced.objects.filter(kind=kind)
    recent = rows.filter(pk__gt=last - RECENT_ROWS, **{f"{time}__gte": webhooks[0].created_at})
    unknown = recent.exclude(Exists(known.filter(subject=OuterRef("pk"))))
    for subject, at in unknown.order_by("pk").values_list("pk", time)[:AT_ONCE]:
        with transaction.atomic():
            if _claim(kind, subject):
                _queue(webhooks, event, subject, at)
                known.filter(subject__lte=last - 2 * RECENT_ROWS).delete()


def _claim(kind: str, subject: int, revision: int = 0) -> bool:
    defaults = {"revision": revision}
    return Announced.objects.get_or_create(defaults, kind=kind, subject=subject)[1]


def _queue(
    webhooks: Sequence[Webhook], event: Event, subject: int, at: datetime | None = None
) -> None:
    Delivery.objects.bulk_create(
        Delivery(webhook=webhook, event=event, subject=subject)
        for webhook in webhooks
        if webhook.is_active and event in webhook.events and (not at or at >= webhook.created_at)
    )
