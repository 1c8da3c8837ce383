"""Subscribers as CSV: our own, and the exports of Ghost, Substack and Mailchimp."""

import io
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import UploadedFile
from django.core.validators import validate_email
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from blogrec.core.bulk import batches
from blogrec.core.files import BadInput, decoded
from blogrec.core.languages import language_named
from blogrec.subscriptions import queries
from blogrec.subscriptions.models import EMAIL_LENGTH, WEEK, Erased, Subscriber, fingerprint

MAX_BYTES = 20 * 2**20
HEADER = ["email", "subscribed_to_emails", "language", "created_at"]
_YES = {"true", "yes", "1", "subscribed", "active"}
_NO = {"false", "no", "0", "unsubscribed", "cleaned", "pending", "archived", "transactional"}
_NO |= {"nonsubscribed", "non-subscribed", "bounced"}
# Ghost's memberships, which say nothing about mail.
_NEITHER = {"", "free", "paid", "comped"}
# Columns, and the words in them that mean "send nothing".
_FLAGS = dict.fromkeys(["subscribed_to_emails", "subscribed", "status"], _NO)
_FLAGS |= {"email marketing status": _NO, "email_disabled": _YES}
_TIMES_OF_LEAVING = ["deleted_at", "unsub_time", "clean_time"]
# Mailchimp exports one file for each status.
_FILE_OF_LEAVERS = re.compile(r"(?i)(unsubscribed|nonsubscribed|cleaned)_")


class Imported(NamedTuple):
    added: int
    already_subscribed: int
    unsubscribed: int


class _Row(NamedTuple):
    wants_mail: bool
    language: str


def export_rows() -> Iterator[list[str]]:
    """With those who left, so that the next site leaves them alone too."""
    for one in Subscriber.objects.order_by("pk").iterator():
        since = one.created_at.isoformat(timespec="seconds")
        yield [one.email, str(one.is_subscribed).lower(), one.language, since]


def import_subscribers(file: UploadedFile) -> Imported:
    """All or nothing. Whoever has left, here or in the file, gets no mail."""
    if (file.size or 0) > MAX_BYTES:
        raise ValidationError({"file": _("The file may have up to %d MiB.") % (MAX_BYTES >> 20)})
    try:
        rows = _read(decoded(file.read()), bool(_FILE_OF_LEAVERS.match(file.name or "")))
    except BadInput as error:
        raise ValidationError({"file": str(error)}) from None
    added = already = 0
    first_digest, accounts = timezone.now() + WEEK, queries.accounts_at(rows)
    with transaction.atomic():
        for emails in batches(rows, 500):
            known = Subscriber.objects.filter(email__in=emails)
            # What someone chose here is newer than any file.
            leaving = [email for email in emails if not rows[email].wants_mail]
            known.filter(email__in=leaving, source=Subscriber.Source.IMPORT).update(
                next_digest_at=None
            )
            states = dict(known.values_list("email", "next_digest_at"))
            erased = Erased.objects.filter(fingerprint__in=map(fingerprint, emails))
            gone = set(erased.values_list("fingerprint", flat=True))
            new = [
                Subscriber(
                    email=email,
                    user_id=accounts.get(email),
                    language=rows[email].language,
                    source=Subscriber.Source.IMPORT,
                    next_digest_at=first_digest if rows[email].wants_mail else None,
                )
                for email in emails
                if email not in states and fingerprint(email) not in gone
            ]
            Subscriber.objects.bulk_create(new, ignore_conflicts=True)
            added += sum(one.is_subscribed for one in new)
            already += sum(map(bool, states.values()))
    return Imported(added, already, len(rows) - added - already)


def _read(text: str, all_have_left: bool) -> dict[str, _Row]:
    # It loads polars, which the web server otherwise does without.
    from blogrec.core.tables import read_table

    rows: dict[str, _Row] = {}
    optional = ["language", *_FLAGS, *_TIMES_OF_LEAVING]
    for frame in read_table(io.StringIO(text), ["email"], optional):
        for row in frame.iter_rows(named=True):
            email = _address(row)
            has_left = _has_left(row) or all_have_left
            has_left |= email in rows and not rows[email].wants_mail
            rows[email] = _Row(not has_left, language_named(row["language"]))
    return rows


def _address(row: dict[str, Any]) -> str:
    # Exports put a quote before what a spreadsheet would run.
    email = re.sub(r"^'(?=[-+=])", "", row["email"]).lower()
    try:
        validate_email(email if len(email) <= EMAIL_LENGTH else "")
    except ValidationError:
        raise BadInput(_("“%s” is not an email address.") % email[:80], line=row["line"]) from None
    return email


def _has_left(row: dict[str, Any]) -> bool:
    for column in _FLAGS:
        if (word := row[column].lower()) not in _YES and word not in _NO | _NEITHER:
            cause = _("“%s” does not say whether they want mail.") % row[column][:80]
            raise BadInput(cause, line=row["line"])
    has_time = any(row[column] for column in _TIMES_OF_LEAVING)
    return has_time or any(row[column].lower() in words for column, words in _FLAGS.items())
