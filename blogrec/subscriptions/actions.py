from collections.abc import Iterable, Mapping
from datetime import timedelta
from typing import Any
from uuid import UUID

from django.core import signing
from django.core.exceptions import ValidationError
from django.db import transaction
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from blogrec.accounts.models import User
from blogrec.blog.site_state import site_state
from blogrec.core.goals import Goal, reach
from blogrec.core.languages import reader_language
from blogrec.mail import outbox
from blogrec.mail.models import Mail
from blogrec.subscriptions import queries
from blogrec.subscriptions.models import (
    DIGEST,
    WEEK,
    Erased,
    Letter,
    MailChoice,
    Subscriber,
    SubscriptionRequest,
    fingerprint,
    new_token,
)

LINK_LIFE = timedelta(days=3)
BETWEEN_REQUESTS, REQUESTS_A_WEEK = timedelta(minutes=15), 3
_SIGNER_SALT = "unsubscribe"


@transaction.atomic
def request_subscription(email: str, origin: str) -> None:
    """Mail a link, unless that is needless or too frequent. The caller never learns which."""
    email, now = email.lower(), timezone.now()
    mailbox = fingerprint(_mailbox(email))
    earlier = SubscriptionRequest.objects.filter(mailbox=mailbox, created_at__gt=now - WEEK)
    times = list(earlier.values_list("created_at", flat=True))
    if len(times) >= REQUESTS_A_WEEK or any(now - time < BETWEEN_REQUESTS for time in times):
        return
    # The unique key settles it between requests that arrive together.
    request, is_first = SubscriptionRequest.objects.get_or_create(
        {"email": email, "language": reader_language()},
        mailbox=mailbox,
        period=int(now.timestamp() // BETWEEN_REQUESTS.total_seconds()),
    )
    if not is_first or queries.subscribed().filter(email=email).exists():
        return
    paragraphs = [
        _("Someone asked for the weekly digest of %(site)s to be sent to this address.")
        % {"site": site_state().site.name},
        _("If that is you, confirm it here within three days:"),
        f"{origin}{reverse('confirm-subscription')}?token={request.token}",
        _("If you didn't expect this message, ignore it and nothing will change."),
    ]
    outbox.post(None, Mail.Purpose.SUBSCRIPTION, email, _("Confirm your subscription"), paragraphs)
    outbox.send_soon()


def open_request(token: str) -> SubscriptionRequest:
    fresh = SubscriptionRequest.objects.filter(created_at__gt=timezone.now() - LINK_LIFE)
    if request := fresh.filter(token=token).first():
        return request
    raise ValidationError({"token": _("This link has been used or has expired.")})


@transaction.atomic
def confirm_subscription(token: str) -> None:
    request = open_request(token)
    # No link that was mailed earlier may undo a later unsubscribing.
    for pk in SubscriptionRequest.objects.filter(email=request.email).values_list("pk", flat=True):
        SubscriptionRequest.objects.filter(pk=pk).update(token=new_token())
    user_id = queries.accounts_at([request.email]).get(request.email)
    _subscribe(request.email, request.language, user_id)


@transaction.atomic
def choose_mail(user: User, choices: Mapping[str, bool]) -> None:
    """Kinds that are left out stay as they are."""
    if any(choices.values()) and not user.email:
        raise ValidationError(_("First confirm an email address in your profile."))
    follow_accounts(user=user)
    for kind, is_wanted in choices.items():
        if kind == DIGEST and is_wanted:
            _subscribe(user.email.lower(), reader_language(), user.pk)
        elif kind == DIGEST:
            _leave(queries.subscription_of(user).values_list("pk", flat=True))
        elif is_wanted:
            MailChoice.objects.update_or_create(
                {"language": reader_language()}, user=user, kind=kind
            )
        else:
            MailChoice.objects.filter(user=user, kind=kind).delete()


def unsubscribe_token(kind: str, owner: int) -> str:
    """`owner` is the subscriber's id for the digest, and otherwise the user's. It never expires."""
    return signing.Signer(salt=_SIGNER_SALT, sep=".").sign(f"{kind}-{owner}")


def read_unsubscribe_token(token: str) -> tuple[str, int]:
    try:
        kind, owner = signing.Signer(salt=_SIGNER_SALT, sep=".").unsign(token).split("-")
    except signing.BadSignature:
        raise ValidationError({"token": _("This link is incomplete.")}) from None
    return kind, int(owner)


def unsubscribe(token: str) -> None:
    kind, owner = read_unsubscribe_token(token)
    if kind == DIGEST:
        _leave([owner])
    else:
        MailChoice.objects.filter(user=owner, kind=kind).delete()


def count_click(key: UUID) -> None:
    Letter.objects.filter(key=key, clicked_at=None).update(clicked_at=timezone.now())


def follow_accounts(**only: Any) -> None:
    """Move subscriptions to the addresses that their accounts have changed to."""
    for old in queries.moved().filter(**only).select_related("user"):
        assert old.user
        email, row = old.user.email.lower(), Subscriber.objects.filter(pk=old.pk)
        # SQLite lowers only ASCII.
        if email == old.email:
            continue
        with transaction.atomic():
            if Subscriber.objects.filter(email=email).exists():
                # That address has made its own choice, which stands.
                row.update(user=None, next_digest_at=None)
                Subscriber.objects.filter(email=email, user=None).update(user=old.user)
            else:
                row.update(email=email)
                remember_erased(old)


def remember_erased(instance: Subscriber, **_: Any) -> None:
    Erased.objects.get_or_create(fingerprint=fingerprint(instance.email))


def forget_old_requests(**_: Any) -> None:
    SubscriptionRequest.objects.filter(created_at__lt=timezone.now() - WEEK).delete()


def _subscribe(email: str, language: str, user_id: int | None) -> None:
    subscriber = Subscriber.objects.get_or_create(email=email)[0]
    if not subscriber.next_digest_at:
        reach(Goal.subscription)
    subscriber.language, subscriber.source = language, Subscriber.Source.FORM
    subscriber.user_id = subscriber.user_id or user_id
    subscriber.next_digest_at = subscriber.next_digest_at or timezone.now() + WEEK
    subscriber.save(update_fields=["language", "source", "user", "next_digest_at"])


def _leave(ids: Iterable[int]) -> None:
    rows = queries.subscribed().filter(pk__in=list(ids))
    rows.update(next_digest_at=None, left_at=timezone.now(), tries=0, error="")


def _mailbox(email: str) -> str:
    """Providers deliver a.nn+1@ and ann+2@ to one person."""
    name, _at, domain = email.rpartition("@")
    return f"{name.partition('+')[0].replace('.', '')}@{domain}"
