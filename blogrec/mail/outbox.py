"""Mail is stored first and sent afterwards, so a restart or a failing server loses none."""

import logging
import smtplib
from collections.abc import Iterable
from datetime import timedelta

from django.conf import settings
from django.core.mail import EmailMessage
from django.db import transaction
from django.utils import timezone

from blogrec.core.background import OnAThread
from blogrec.mail.models import ERROR_LENGTH, Mail

TRIED_FOR = timedelta(days=1)
KEPT_FOR = timedelta(days=7)
_FIRST_WAIT, _LONGEST_WAIT = timedelta(seconds=15), timedelta(hours=1)
# If the process dies while sending, another takes over after this long.
_LEASE = timedelta(minutes=3)

logger = logging.getLogger(__name__)


def can_send_mail() -> bool:
    return bool(settings.EMAIL_HOST)


def post(
    user_id: int | None,
    purpose: Mail.Purpose,
    recipient: str,
    subject: str,
    paragraphs: Iterable[str],
) -> Mail:
    """Store a mail in place of the person's failed ones of its kind. `send_soon` sends it."""
    with transaction.atomic():
        failed = Mail.objects.failing().filter(user=user_id, purpose=purpose)
        (failed if user_id else failed.filter(recipient=recipient)).delete()
        return Mail.objects.create(
            user_id=user_id,
            purpose=purpose,
            recipient=recipient,
            subject=subject,
            body="\n\n".join(paragraphs),
        )


def count_recent(user_id: int, purpose: Mail.Purpose, within: timedelta, to: str = "") -> int:
    """For limits. A mail that failed doesn't count, so that asking again helps."""
    mails = Mail.objects.filter(user=user_id, purpose=purpose, error="")
    mails = mails.filter(recipient__iexact=to) if to else mails
    return mails.filter(created_at__gt=timezone.now() - within).count()


def send_soon() -> None:
    _sender.start()


def send_due() -> None:
    while mail := Mail.objects.due().order_by("next_try_at", "pk").first():
        send(mail)


def send(mail: Mail) -> None:
    """Try once, unless another process has taken the mail. A failure leaves `mail.error`."""
    row, now = Mail.objects.filter(pk=mail.pk), timezone.now()
    if not row.filter(tries=mail.tries).update(tries=mail.tries + 1, next_try_at=now + _LEASE):
        return
    if now - mail.created_at > TRIED_FOR:
        row.update(next_try_at=None, body="", error=mail.error or "Not sent within a day.")
        return
    try:
        EmailMessage(mail.subject, mail.body, to=[mail.recipient]).send()
    except (OSError, ValueError) as error:
        mail.error = f"{type(error).__name__}: {error}"[:ERROR_LENGTH]
        logger.error("Could not send mail through %s: %s", settings.EMAIL_HOST, mail.error)
        if _is_final(error):
            row.update(error=mail.error, next_try_at=None, body="")
        else:
            wait = min(_FIRST_WAIT * 2 ** min(mail.tries, 10), _LONGEST_WAIT)
            row.update(error=mail.error, next_try_at=timezone.now() + wait)
    else:
        row.update(error="", next_try_at=None, body="", sent_at=timezone.now())


def forget_old() -> None:
    Mail.objects.filter(created_at__lt=timezone.now() - KEPT_FOR).delete()


def _is_final(error: Exception) -> bool:
    """A refused login or sender is the site's own fault, which its owner may yet mend."""
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        return all(code >= 500 for code, _text in error.recipients.values())
    return isinstance(error, smtplib.SMTPDataError) and error.smtp_code >= 500


_sender = OnAThread(send_due)
