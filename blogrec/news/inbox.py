"""The notifications a user may see now, and their wording."""

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from blogrec.accounts.models import User
from blogrec.blog.models import Post
from blogrec.comments.models import Comment
from blogrec.friends.rules import not_blocked
from blogrec.notifications.models import Notification

Kind = Notification.Kind
_SENTENCES = {
    Kind.FRIEND_REQUEST: _("%(name)s wants to be your friend"),
    Kind.FRIEND_ACCEPTED: _("%(name)s accepted your friend request"),
    Kind.FOLLOW: _("%(name)s now follows you"),
    Kind.LIKE: _("%(name)s liked “%(title)s”"),
    Kind.COMMENT: _("%(name)s commented on “%(title)s”"),
    Kind.REPLY: _("%(name)s replied to your comment on “%(title)s”"),
    Kind.POST: _("%(name)s published “%(title)s”"),
    Kind.MENTION: _("%(name)s mentioned you in “%(title)s”"),
}


def notifications_for(user: User) -> QuerySet[Notification]:
    """Newest first. None from someone hidden, nor about something the user can't open."""
    post = Post.objects.visible_to(user, own_drafts=True).filter(pk=OuterRef("post"))
    # Staff may open a private post, but it is no news to them.
    released = Post.objects.visible_to(user).filter(pk=OuterRef("post"))
    comment = Comment.objects.public().filter(pk=OuterRef("comment_id"))
    shown = user.notifications.filter(
        not_blocked(user, "actor"),
        Q(post__isnull=True) | Exists(post),
        ~Q(kind__in=[Kind.POST, Kind.MENTION]) | Exists(released),
        Q(comment_id__isnull=True) | Exists(comment),
        actor__is_active=True,
    )
    related = shown.select_related("actor", "post").defer("post__body", "post__html", "post__toc")
    return related.order_by("-id")


def unread_count(user: User) -> int:
    # Every page asks, and the plain lookup nearly always settles it.
    if not user.notifications.filter(is_read=False).exists():
        return 0
    return notifications_for(user).filter(is_read=False).count()


def sentence(notification: Notification) -> str:
    title = notification.post.title if notification.post else ""
    words = {"name": notification.actor.display_name, "title": title}
    return str(_SENTENCES[Kind(notification.kind)]) % words


def destination(notification: Notification) -> str:
    if notification.post and notification.comment_id:
        return Comment(pk=notification.comment_id, post=notification.post).get_absolute_url()
    if notification.kind == Kind.FRIEND_REQUEST:
        return reverse("friend-requests")
    return (notification.post or notification.actor).get_absolute_url()
