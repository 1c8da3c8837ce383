"""Each is safe to repeat. They take ids, since posts and comments lie in higher layers."""

from collections.abc import Iterable

from django.utils import timezone

from blogrec.accounts.models import User
from blogrec.core.bulk import batches
from blogrec.mail.outbox import can_send_mail
from blogrec.notifications.models import Notification


def notify(
    recipient_id: int | None,
    actor_id: int,
    kind: Notification.Kind,
    *,
    post_id: int | None = None,
    comment_id: int | None = None,
) -> None:
    notify_all([recipient_id], actor_id, kind, post_id=post_id, comment_id=comment_id)


def notify_all(
    recipient_ids: Iterable[int | None],
    actor_id: int,
    kind: Notification.Kind,
    *,
    post_id: int | None = None,
    comment_id: int | None = None,
) -> None:
    """Nobody is told of their own doing, nor of the same thing twice."""
    notifications = (
        Notification(
            recipient_id=recipient_id,
            actor_id=actor_id,
            kind=kind,
            post_id=post_id,
            comment_id=comment_id,
            subject=_subject(kind, post_id, comment_id),
            mail_at=timezone.now() if can_send_mail() else None,
        )
        for recipient_id in recipient_ids
        if recipient_id is not None and recipient_id != actor_id
    )
    for batch in batches(notifications, 500):
        Notification.objects.bulk_create(batch, ignore_conflicts=True)


def withdraw(
    recipient_id: int | None,
    actor_id: int,
    kind: Notification.Kind,
    *,
    post_id: int | None = None,
    comment_id: int | None = None,
) -> None:
    """Take back what `notify` said with the same arguments."""
    if recipient_id is not None:
        Notification.objects.filter(
            recipient=recipient_id,
            actor=actor_id,
            kind=kind,
            subject=_subject(kind, post_id, comment_id),
        ).delete()


def withdraw_for_comments(comment_ids: Iterable[int]) -> None:
    Notification.objects.filter(comment_id__in=comment_ids).delete()


def mark_read(user: User, ids: Iterable[int] | None = None) -> None:
    """These of the user's notifications, or all of them."""
    unread = user.notifications.filter(is_read=False)
    (unread if ids is None else unread.filter(pk__in=ids)).update(is_read=True)


def _subject(kind: Notification.Kind, post_id: int | None, comment_id: int | None) -> int:
    """A mention may be in a post or in a comment of the same id, so the post's is negated."""
    return comment_id or (post_id or 0) * (-1 if kind == Notification.Kind.MENTION else 1)
