"""Readers' reports and moderators' decisions. Every decision is logged with it or not at all."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.core.exceptions import ObjectDoesNotExist, ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from blogrec.accounts import passwords
from blogrec.accounts.actions import delete_account
from blogrec.accounts.models import User
from blogrec.behavior.actions import lock_posts
from blogrec.blog.actions import delete_post, update_post
from blogrec.blog.models import Post
from blogrec.comments.actions import approve_comment, delete_comment
from blogrec.comments.models import Comment
from blogrec.mail import outbox
from blogrec.moderation import evidence, log
from blogrec.moderation.models import Action, LogEntry, Report, Subject, account_of, kind_of
from blogrec.moderation.queries import outranks, possible_actions, reports_on, title_for_moderators


def report(reporter: User, subject: Subject, reason: str, note: str = "") -> Report:
    """A second report of the same subject replaces the reporter's first."""
    if account_of(subject) == reporter:
        raise ValidationError(_("You can't report yourself."))
    about: dict[str, Any] = {"reporter": reporter, kind_of(subject): subject}
    said = {"reason": reason, "note": note, "created_at": timezone.now()}
    seen = {"title": str(subject), "text": evidence.text_of(subject)}
    return Report.objects.update_or_create(said | seen, **about)[0]


def drop_reports_on_comments(ids: list[int], **_: Any) -> None:
    Report.objects.filter(comment__in=ids).delete()


def decide(
    moderator: User,
    subject: Subject,
    action: str,
    reason: str = "",
    version: str = "",
    loaded_at: datetime | None = None,
) -> LogEntry:
    """Carry out one of `possible_actions`, which also settles the subject's reports.

    Approval is of the `version` that `evidence.show` named. Reports after `loaded_at` stay open.
    """
    account = account_of(subject)
    with transaction.atomic():
        if not _reload(subject) or action not in possible_actions(moderator, subject):
            problem = _("That can't be done here, or has been done already.")
            raise ValidationError({"action": problem})
        if action == Action.APPROVE:
            evidence.check_unchanged(moderator, subject, version)
        title = "" if subject is account else title_for_moderators(subject)
        entry = log.record(moderator, Action(action), account=account, subject=title, reason=reason)
        if action != Action.REINSTATE:
            reports_on(subject).filter(created_at__lte=loaded_at or timezone.now()).delete()
        match action, subject:
            case Action.APPROVE, Post() | Comment():
                _approve(subject)
            case Action.REMOVE, Post():
                delete_post(subject)
            case Action.REMOVE, Comment():
                delete_comment(subject)
            case Action.SUSPEND | Action.REINSTATE | Action.REMOVE_ACCOUNT, _ if account:
                account.is_active = action == Action.REINSTATE
                account.save(update_fields=["is_active"])
    if action == Action.REMOVE_ACCOUNT and account:
        delete_account(account)
    return entry


def _reload(subject: Subject) -> bool:
    """Under the lock that edits take, so that none slips in before the decision."""
    if not isinstance(subject, User):
        lock_posts([subject.pk if isinstance(subject, Post) else subject.post_id])
    try:
        subject.refresh_from_db()
    except ObjectDoesNotExist:
        return False
    return True


@dataclass(frozen=True)
class PasswordLink:
    url: str
    # The address it was mailed to, or else why mailing it failed.
    sent_to: str = ""
    mail_error: str = ""


def issue_password_link(moderator: User, account: User, origin: str, *, mail: bool) -> PasswordLink:
    """A reset link, which for an imported author is the invitation to set a first password."""
    if not outranks(moderator, account) or not account.is_active:
        raise ValidationError(_("You can't issue a password link for this account."))
    if mail and not (outbox.can_send_mail() and account.email):
        raise ValidationError(_("Mailing the link needs a mail server and the user's address."))
    log.record(moderator, Action.PASSWORD_LINK, account=account)
    url = passwords.password_link(account, origin)
    if not mail:
        return PasswordLink(url)
    outbox.send(sent := passwords.mail_link(account, origin))
    return PasswordLink(url, sent_to="" if sent.error else account.email, mail_error=sent.error)


def _approve(work: Post | Comment) -> None:
    if isinstance(work, Post):
        update_post(work, status=Post.Status.PUBLISHED, reviewed=True)
    else:
        approve_comment(work)
    if work.author_id:
        User.objects.filter(pk=work.author_id).update(is_trusted=True)
