"""Each is safe to repeat. They take ids, since posts and comments lie in higher layers."""

from collections.abc import Iterable

from blogrec.accounts.models import User
from blogrec.notifications.models import Notification


def notify(
    recipient_id: int | None,
    actor_id: int,
    kind: Notification.Kind,
    *,
    post_id: int | None = None,
    comment_id: int | None = None,
) -> None:
    """Nobody is told of their own doing, nor of the same thing twice."""
    if recipient_id is None or recipient_id == actor_id:
        return
    notification = Notification(
        recipient_id=recipient_id,
        actor_id=actor_id,
        kind=kind,
        post_id=post_id,
        comment_id=comment_id,
        subject=comment_id or post_id or 0,
    )
    Notification.objects.bulk_create([notification], ignore_conflicts=True)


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
            recipient=recipient_id, actor=actor_id, kind=kind, subject=comment_id or post_id or 0
        ).delete()


def withdraw_for_comments(comment_ids: Iterable[int]) -> None:
    Notification.objects.filter(comment_id__in=comment_ids).delete()


def mark_read(user: User, ids: Iterable[int] | None = None) -> None:
    """These of the user's notifications, or all of them."""
    unread = user.notifications.filter(is_read=False)
    (unread if ids is None else unread.filter(pk__in=ids)).update(is_read=True)
