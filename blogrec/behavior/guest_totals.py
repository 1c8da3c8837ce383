"""What guests did long ago is kept only as numbers, which no job reads."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from blogrec.behavior.actions import lock_posts
from blogrec.behavior.models import GuestEvent, GuestTotal
from blogrec.blog.models import Post
from blogrec.core.bulk import batches, with_breaks

# Every zone's hours begin on a quarter of an hour, so these give exact figures in any zone.
QUARTER = 900
_WEEK = 7 * 24 * 3600
_EVENTS_A_CALL = 100_000


def roll_up_old_guests() -> None:
    """Those who have done nothing for as long as a cookie lasts. Posts keep their counters."""
    cutoff = int(timezone.now().timestamp()) - settings.SESSION_COOKIE_AGE
    lately = GuestEvent.objects.filter(guest=OuterRef("guest"), time__gte=cutoff)
    old = GuestEvent.objects.filter(~Exists(lately), time__lt=cutoff)
    # By post, so that a transaction locks few of them.
    found = sorted(old.order_by("time").values_list("post", "pk")[:_EVENTS_A_CALL])
    for batch in with_breaks(batches(found, 400)):
        with transaction.atomic():
            lock_posts({post_id for post_id, _ in batch})
            events = GuestEvent.objects.filter(pk__in=[pk for _, pk in batch])
            _add(events)
            events.delete()


def _add(events: QuerySet[GuestEvent]) -> None:
    weeks: dict[tuple[int, int, int], Counter[str]] = defaultdict(Counter)
    for post_id, kind, time in events.filter(is_counted=True).values_list("post", "kind", "time"):
        week, second = divmod(time or 0, _WEEK)
        weeks[post_id, kind, week][str(second // QUARTER)] += 1
    for (post_id, kind, week), quarters in weeks.items():
        key = {"post_id": post_id, "kind": kind, "week": week}
        total = GuestTotal.objects.filter(**key).first() or GuestTotal(**key)
        total.quarters = quarters + Counter(total.quarters)
        total.save()


def totals_between(posts: QuerySet[Post], start: int, end: int) -> Iterator[tuple[int, ...]]:
    """Post, kind, the start of a quarter of an hour, and the number of events in it."""
    totals = GuestTotal.objects.filter(post__in=posts, week__range=(start // _WEEK, end // _WEEK))
    for post_id, kind, week, quarters in totals.values_list(
        "post", "kind", "week", "quarters"
    ).iterator():
        for quarter, count in quarters.items():
            if start <= (time := week * _WEEK + int(quarter) * QUARTER) < end:
                yield post_id, kind, time, count
