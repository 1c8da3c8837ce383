from django.utils.text import Truncator

from blogrec.accounts.models import User
from blogrec.moderation.models import SUBJECT_LENGTH, Action, LogEntry


def record(
    moderator: User,
    action: Action,
    *,
    account: User | None = None,
    subject: str = "",
    reason: str = "",
) -> LogEntry:
    return LogEntry.objects.create(
        moderator=moderator,
        moderator_name=moderator.username,
        action=action,
        account=account,
        account_name=account.username if account else "",
        subject=Truncator(subject).chars(SUBJECT_LENGTH)[:SUBJECT_LENGTH],
        reason=reason,
    )
