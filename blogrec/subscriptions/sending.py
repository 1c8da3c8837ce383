"""Sending the notifications and digests that are due.

Each is made just before it goes, and noted just after. So a killed sender loses none, and repeats
at most one. A lock that ends with its process keeps it to one sender.
"""

import logging
import time
from contextlib import closing, suppress
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet, Subquery
from django.utils import timezone, translation
from filelock import FileLock, Timeout

from blogrec.accounts.models import User
from blogrec.blog.models import Post
from blogrec.blog.site_state import site_state
from blogrec.core.background import OnAThread
from blogrec.core.compiled import compiled
from blogrec.mail.bulk import Line, NotSent
from blogrec.mail.outbox import can_send_mail
from blogrec.news import inbox
from blogrec.notifications.models import Notification
from blogrec.subscriptions import actions, digests, letters, queries
from blogrec.subscriptions.models import DIGEST, WEEK, Letter, MailChoice, Subscriber

NOTIFICATIONS_TRIED_FOR = WEEK
_FIRST_WAIT = timedelta(minutes=1)
# The command retries at once, but not an address that has failed this often.
_HOPEFUL_TRIES = 5
_AT_ONCE = 100

logger = logging.getLogger(__name__)


class Round:
    """One sender's work, until nothing is due or the mail server is out."""

    def __init__(self) -> None:
        self.digests, self.failures, self.error = 0, 0, ""
        self._line, self._site = Line(), site_state().site.name
        self._started = timezone.now()

    def run(self) -> None:
        actions.follow_accounts()
        with closing(self._line), suppress(NotSent):
            # By turns, so that a reply doesn't wait for thousands of digests.
            while self._send_notifications() + self._send_digests():
                pass

    def _send_notifications(self) -> int:
        due = Notification.objects.filter(mail_at__lte=timezone.now())
        ids = list(due.order_by("mail_at").values_list("pk", flat=True)[:_AT_ONCE])
        chosen = MailChoice.objects.filter(user=OuterRef("recipient"), kind=OuterRef("kind"))
        wanted = Notification.objects.filter(Exists(chosen), pk__in=ids)
        asked = list(wanted.values_list("pk", flat=True))
        if unasked := set(ids).difference(asked):
            due.filter(pk__in=unasked).update(mail_at=None)
        rows = wanted.select_related("recipient").annotate(
            language=Subquery(chosen.values("language"))
        )
        for pk in asked:
            if news := rows.filter(pk=pk).first():
                with _in_language(news.recipient, news.language):
                    self._send_notification(news)
        return len(ids)

    def _send_notification(self, news: Notification) -> None:
        user, row = news.recipient, Notification.objects.filter(pk=news.pk)
        letter = Letter(user=user, kind=news.kind, about=f"{news.actor_id}:{news.subject}")
        letter.posts = [news.post_id] if news.kind == Notification.Kind.POST else []
        shown = inbox.notifications_for(user).filter(pk=news.pk).first()
        is_stale = timezone.now() - news.created_at > NOTIFICATIONS_TRIED_FOR
        if not (shown and user.is_active and user.email) or is_stale or _repeats(letter, user):
            row.update(mail_at=None)
            return
        try:
            self._line.send(letters.notification(self._site, shown))
        except NotSent as failure:
            row.update(mail_at=_retry_time(news.mail_tries), mail_tries=news.mail_tries + 1)
            self._note(failure)
            return
        with transaction.atomic():
            letter.save()
            row.update(mail_at=None)

    def _send_digests(self) -> int:
        due = Subscriber.objects.filter(next_digest_at__lte=self._started)
        ids = list(due.order_by("next_digest_at").values_list("pk", flat=True)[:_AT_ONCE])
        for pk in ids:
            # Read now: they may have left since the list was made.
            if subscriber := due.filter(pk=pk).first():
                with _in_language(subscriber.user, subscriber.language):
                    self._send_digest(subscriber)
        return len(ids)

    def _send_digest(self, subscriber: Subscriber) -> None:
        user, now = subscriber.user, timezone.now()
        row = queries.subscribed().filter(pk=subscriber.pk)
        last_post = max((pk for (pk,) in _last_post()), default=0)
        has_address = not user or (user.is_active and user.email.lower() == subscriber.email)
        try:
            items = digests.items_for(subscriber, now) if has_address else []
            letter = Letter(user=user, subscriber=subscriber, kind=DIGEST)
            letter.posts = [item.post for item in items]
            if items:
                self._line.send(letters.digest(self._site, subscriber, letter, items))
        except Exception as error:
            # Whatever is wrong with one digest must not stand in the way of the others.
            if not isinstance(error, NotSent):
                logger.exception("Could not make the digest of subscriber %d", subscriber.pk)
            failure = error if isinstance(error, NotSent) else NotSent(error)
            tries = subscriber.tries
            row.update(next_digest_at=_retry_time(tries), tries=tries + 1, error=str(failure))
            self._note(failure)
            return
        if not items:
            usual = (subscriber.last_digest_at or subscriber.created_at) + WEEK
            row.update(next_digest_at=usual if usual > now else now + WEEK, tries=0, error="")
            return
        with transaction.atomic():
            done = {"last_digest_at": now, "last_post_id": last_post, "tries": 0, "error": ""}
            if row.update(next_digest_at=now + WEEK, **done) or _exists(subscriber):
                letter.save()
        self.digests += 1

    def _note(self, failure: NotSent) -> None:
        self.failures, self.error = self.failures + 1, str(failure)
        if failure.is_outage:
            raise failure


def send_digests(*, to_everyone: bool = False) -> Round:
    """Waits for any other sender to finish."""
    with _lock():
        now, waiting = timezone.now(), queries.subscribed()
        if not to_everyone:
            waiting = waiting.filter(tries__range=(1, _HOPEFUL_TRIES))
        waiting.filter(next_digest_at__gt=now).update(next_digest_at=now)
        (done := Round()).run()
        return done


def send_soon(**_: Any) -> None:
    now = timezone.now()
    if can_send_mail() and (
        Notification.objects.filter(mail_at__lte=now).exists()
        or Subscriber.objects.filter(next_digest_at__lte=now).exists()
    ):
        _sender.start()


def _send_in_background() -> None:
    with suppress(Timeout):
        with _lock().acquire(blocking=False):
            (done := Round()).run()
        if done.failures:
            # Or each tick would knock at a server that is out, with another mail.
            time.sleep(30)


def _in_language(user: User | None, chosen_in: str) -> translation.override:
    return translation.override((user and user.language) or chosen_in or settings.LANGUAGE_CODE)


def _lock() -> FileLock:
    return FileLock(settings.HOME / "letters.lock")


def _repeats(letter: Letter, user: User) -> bool:
    if letter.posts:
        subscriber = Subscriber.objects.filter(email=user.email.lower()).first()
        return letter.posts[0] in queries.posts_sent_to(user, subscriber)
    return Letter.objects.filter(user=user, kind=letter.kind, about=letter.about).exists()


def _exists(subscriber: Subscriber) -> bool:
    return Subscriber.objects.filter(pk=subscriber.pk).exists()


def _retry_time(tries: int) -> datetime:
    """Even a refusal "for good" is tried again: it may be of the site's quota or login."""
    return timezone.now() + min(_FIRST_WAIT * 2 ** min(tries, 14), WEEK)


@compiled
def _last_post() -> QuerySet[Post, Any]:
    return Post.objects.order_by("-pk").values_list("pk")[:1]


_sender = OnAThread(_send_in_background)
