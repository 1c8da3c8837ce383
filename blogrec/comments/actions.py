from collections import Counter
from datetime import timedelta

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.dispatch import Signal
from django.utils import timezone
from django.utils.translation import gettext as _

from blogrec.accounts.models import User
from blogrec.accounts.trust import needs_review
from blogrec.behavior.actions import lock_posts
from blogrec.blog.models import Post
from blogrec.comments.models import Comment, readable_by, recount
from blogrec.core.bulk import batches
from blogrec.core.goals import Goal, reach
from blogrec.core.markdown import plain_text
from blogrec.friends.rules import not_blocked
from blogrec.notifications.actions import notify, notify_all, withdraw_for_comments
from blogrec.notifications.mentions import mentioned_in
from blogrec.notifications.models import Notification

MAX_PER_POST = 10_000
# The same text again this soon is a double click or a retry.
_REPEAT_WINDOW = timedelta(minutes=1)

# Sent with the `ids` of comments that have lost their text, for whoever keeps a copy.
erased = Signal()


def add_comment(author: User, post: Post, body: str, parent_id: int | None = None) -> Comment:
    """Comment on a post that the author may open, or raise a ValidationError."""
    if not post.is_live:
        raise ValidationError(_("Comments open once the post is published."))
    comment = Comment(post=post, author=author)
    _set_text(comment, body)
    with transaction.atomic():
        if not lock_posts([post.pk]):
            raise ValidationError(_("The post has been deleted."))
        if parent_id is not None:
            answerable = post.comments.public().filter(readable_by(author))
            comment.parent = answerable.filter(pk=parent_id).first()
            if comment.parent is None:
                raise ValidationError({"parent": _("That comment is no longer there.")})
            if not answerable.filter(not_blocked(author, "author"), pk=parent_id).exists():
                raise ValidationError({"parent": _("You can't reply to this person.")})
        recent = post.comments.filter(author=author, created_at__gt=timezone.now() - _REPEAT_WINDOW)
        for earlier in recent.filter(parent=comment.parent):
            if earlier.body == comment.body:
                return earlier
        if post.comments.count() >= MAX_PER_POST:
            raise ValidationError(_("A post can have up to %d comments.") % MAX_PER_POST)
        _store(comment)
    reach(Goal.comment)
    return comment


def edit_comment(comment: Comment, body: str) -> Comment:
    if body != comment.body:
        _set_text(comment, body)
        comment.edited_at = timezone.now()
        with transaction.atomic():
            _reload_status(comment)
            _store(comment)
    return comment


def preview_comment(body: str) -> str:
    """The HTML that posting the text would give, or the same ValidationError."""
    _set_text(comment := Comment(), body)
    return comment.html


def approve_comment(comment: Comment) -> None:
    with transaction.atomic():
        _reload_status(comment)
        comment.status = Comment.Status.PUBLISHED
        comment.save(update_fields=["status"])
        _announce(comment)


def delete_comment(comment: Comment) -> None:
    delete_comments(Comment.objects.filter(pk=comment.pk))


@transaction.atomic
def delete_comments(comments: QuerySet[Comment]) -> None:
    """Erase text and author. A blank row stays where others have replied."""
    rows = list(comments.values_list("pk", "post"))
    post_ids = sorted({post_id for _pk, post_id in rows})
    for batch in batches(post_ids):
        lock_posts(batch)
    for ids in batches(pk for pk, _post_id in rows):
        withdraw_for_comments(ids)
        Comment.objects.filter(pk__in=ids).update(
            status=Comment.Status.DELETED, author=None, guest_name="", body="", html=""
        )
        erased.send(Comment, ids=ids)
    for post_id in post_ids:
        for ids in batches(_needless_blanks(post_id)):
            Comment.objects.filter(pk__in=ids).delete()
    recount(post_ids)


def _needless_blanks(post_id: int) -> list[int]:
    """The blank rows that lead to no reply, each before its parent."""
    thread = Comment.objects.filter(post=post_id)
    # An imported row stays too, or the next import would bring the comment back.
    blank = thread.filter(status=Comment.Status.DELETED, import_key=None)
    parents = dict(blank.values_list("pk", "parent"))
    replies = Counter(thread.values_list("parent", flat=True))
    needless = [pk for pk in parents if not replies[pk]]
    for pk in needless:
        replies[parent := parents[pk]] -= 1
        if parent in parents and not replies[parent]:
            needless.append(parent)
    return needless


def _set_text(comment: Comment, body: str) -> None:
    comment.body = body
    comment.clean_fields(exclude=["post", "parent", "author", "import_key"])
    comment.derive_fields()
    if not plain_text(comment.html):
        raise ValidationError({"body": _("Nothing would be shown. Put code between ` marks.")})


def _reload_status(comment: Comment) -> None:
    """So that saving cannot undo a deletion or a moderator's decision made meanwhile."""
    lock_posts([comment.post_id])
    status = Comment.objects.filter(pk=comment.pk).values_list("status", flat=True).first()
    if status is None or status == Comment.Status.DELETED:
        raise ValidationError(_("That comment is no longer there."))
    comment.status = status


def _store(comment: Comment) -> None:
    if needs_review(comment):
        comment.status = Comment.Status.HELD
    comment.save()
    if comment.is_held:
        withdraw_for_comments([comment.pk])
    else:
        _announce(comment)


def _announce(comment: Comment) -> None:
    if comment.author_id is None or comment.import_key:
        return
    about = {"post_id": comment.post_id, "comment_id": comment.pk}
    answered = comment.parent.author_id if comment.parent else None
    notify(answered, comment.author_id, Notification.Kind.REPLY, **about)
    if comment.post.author_id != answered:
        notify(comment.post.author_id, comment.author_id, Notification.Kind.COMMENT, **about)
    others = mentioned_in(comment.html) - {answered, comment.post.author_id}
    notify_all(others, comment.author_id, Notification.Kind.MENTION, **about)
