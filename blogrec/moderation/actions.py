"""Readers' reports and moderators' decisions. Every decision is logged with it or not at all."""

from dataclasses import dataclass
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from blogrec.accounts import passwords
from blogrec.accounts.models import User
from blogrec.blog.actions import delete_post, update_post
from blogrec.blog.models import Post
from blogrec.comments.actions import approve_comment, delete_comment
from blogrec.comments.models import Comment
from blogrec.moderation import log
from blogrec.moderation.models import Action, LogEntry, Report, Subject, account_of, kind_of
from blogrec.moderation.queries import outranks, possible_actions, reports_on


def report(reporter: User, subject: Subject, reason: str, note: str = "") -> Report:
    """A second report of the same subject replaces the reporter's first."""
    if account_of(subject) == reporter:
        raise ValidationError(_("You can't report yourself."))
    about: dict[str, Any] = {"reporter": reporter, kind_of(subject): subject}
    return Report.objects.update_or_create({"reason": reason, "note": note}, **about)[0]


@transaction.atomic
def decide(moderator: User, subject: Subject, action: str, reason: str = "") -> LogEntry:
    """Carry out one of `possible_actions`, which also settles the subject's reports."""
    if action not in possible_actions(moderator, subject):
        raise ValidationError({"action": _("That can't be done here, or has been done already.")})
    account = account_of(subject)
    title = "" if subject is account else str(subject)
    entry = log.record(moderator, Action(action), account=account, subject=title, reason=reason)
    if action != Action.REINSTATE:
        reports_on(subject).delete()
    match action, subject:
        case Action.APPROVE, Post() | Comment():
            _approve(subject)
        case Action.REMOVE, Post():
            delete_post(subject)
        case Action.REMOVE, Comment():
            delete_comment(subject)
        case Action.SUSPEND | Action.REINSTATE, _ if account:
            account.is_active = action == Action.REINSTATE
            account.save(update_fields=["is_active"])
        case Action.REMOVE_ACCOUNT, _ if account:
            account.delete()
    return entry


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
    if mail and not (passwords.can_send_mail() and account.email):
        raise ValidationError(_("Mailing the link needs a mail server and the user's address."))
    log.record(moderator, Action.PASSWORD_LINK, account=account)
    url = passwords.password_link(account, origin)
    if not mail:
        return PasswordLink(url)
    try:
        passwords.link_message(account, origin).send()
    except (OSError, ValueError) as error:
        return PasswordLink(url, mail_error=str(error))
    return PasswordLink(url, sent_to=account.email)


def _approve(work: Post | Comment) -> None:
    if isinstance(work, Post):
        update_post(work, status=Post.Status.PUBLISHED, reviewed=True)
    else:
        approve_comment(work)
    if work.author_id:
        User.objects.filter(pk=work.author_id).update(is_trusted=True)
