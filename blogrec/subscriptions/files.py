"""Subscribers as CSV: our own, and the exports of Ghost, Substack and Mailchimp."""

import io
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import UploadedFile
from django.core.validators import validate_email
from django.db import connection, transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from blogrec.core.bulk import batches, insert_rows, values_by_key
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
    accounts, everyone = queries.accounts_at(rows), Subscriber.objects.all()
    first_digest = connection.ops.adapt_datetimefield_value(timezone.now() + WEEK)
    # Worked out before the transaction, which holds up every other writer on SQLite.
    known = values_by_key(everyone, "email", rows)
    marks = {fingerprint(email): email for email in rows if email not in known}
    erased = values_by_key(Erased.objects.all(), "fingerprint", marks)
    new = [
        (email, accounts.get(email), row.language, first_digest if row.wants_mail else None)
        for email in sorted(email for mark, email in marks.items() if mark not in erased)
        for row in [rows[email]]
    ]
    # What someone chose here is newer than any file.
    imported = everyone.filter(source=Subscriber.Source.IMPORT)
    with transaction.atomic():
        for ids in batches(pk for email, pk in known.items() if not rows[email].wants_mail):
            imported.filter(pk__in=ids).update(next_digest_at=None)
        columns = ["email", "user", "language", "next_digest_at"]
        shared = {"source": Subscriber.Source.IMPORT}
        insert_rows(Subscriber, columns, new, shared, ignore_conflicts=True)
    added = sum(bool(digest) for *_rest, digest in new)
    already = sum(map(bool, values_by_key(everyone, "email", known, "next_digest_at").values()))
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
