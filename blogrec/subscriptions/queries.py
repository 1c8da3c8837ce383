from collections.abc import Collection, Iterator
from datetime import date, datetime, time, timedelta
from typing import Any, NamedTuple

from django.db.models import Count, F, Q, QuerySet
from django.db.models.functions import Lower
from django.utils import timezone

from blogrec.accounts.models import User
from blogrec.subscriptions.models import DIGEST, KINDS, WEEK, Letter, MailChoice, Subscriber

WEEKS_SHOWN = 12


class Week(NamedTuple):
    start: date
    sent: int
    clicked: int
    unsubscribed: int


def subscribed() -> QuerySet[Subscriber]:
    return Subscriber.objects.filter(next_digest_at__isnull=False)


def subscribers(search: str = "") -> QuerySet[Subscriber]:
    return Subscriber.objects.filter(email__contains=search.strip().lower()).order_by("-pk")


def subscription_of(user: User) -> QuerySet[Subscriber]:
    return subscribed().filter(Q(user=user) | Q(email=user.email.lower()))


def moved() -> QuerySet[Subscriber]:
    linked = Subscriber.objects.filter(user__isnull=False).exclude(user__email="")
    return linked.alias(own=Lower("user__email")).exclude(own=F("email"))


def accounts_at(emails: Collection[str]) -> dict[str, int]:
    """For each address, the one active account that has it and no subscription of its own."""
    taken = Subscriber.objects.filter(user__isnull=False).values("user")
    users = User.objects.filter(is_active=True).exclude(email="").exclude(pk__in=taken)
    rows = users.annotate(address=Lower("email")).values_list("address", "pk")
    found: dict[str, list[int]] = {}
    for email, pk in rows.filter(address__in=emails) if len(emails) < 100 else rows.iterator():
        if email in emails:
            found.setdefault(email, []).append(pk)
    return {email: ids[0] for email, ids in found.items() if len(ids) == 1}


def choices_of(user: User) -> dict[str, bool]:
    chosen = set(MailChoice.objects.filter(user=user).values_list("kind", flat=True))
    choices = {kind: kind in chosen for kind, _label in KINDS}
    return choices | {DIGEST: subscription_of(user).exists()}


def posts_sent_to(user: User | None, subscriber: Subscriber | None) -> set[int]:
    theirs = (Q(user=user) if user else Q()) | (Q(subscriber=subscriber) if subscriber else Q())
    lists = Letter.objects.filter(theirs).values_list("posts", flat=True)
    return {post for posts in lists for post in posts}


def report() -> dict[str, Any]:
    totals = Subscriber.objects.aggregate(
        subscribed=Count("next_digest_at"),
        unsubscribed=Count("pk", filter=Q(next_digest_at=None)),
        failing=Count("next_digest_at", filter=~Q(error="")),
    )
    return totals | {"weeks": list(_weeks())}


def _weeks() -> Iterator[Week]:
    """Newest first, from Mondays. A click counts in the week that its digest was sent."""
    today = timezone.localdate()
    for back in range(WEEKS_SHOWN):
        day = today - timedelta(days=today.weekday()) - back * WEEK
        start = timezone.make_aware(datetime.combine(day, time.min))
        letters = Letter.objects.filter(kind=DIGEST, sent_at__gte=start, sent_at__lt=start + WEEK)
        counts = letters.aggregate(sent=Count("pk"), clicked=Count("clicked_at"))
        left = Subscriber.objects.filter(left_at__gte=start, left_at__lt=start + WEEK)
        yield Week(day, **counts, unsubscribed=left.count())
