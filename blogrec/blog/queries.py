from typing import Any, TypeVar

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.timezone import now

from blogrec.accounts.models import User, Viewer, may_change_any_post
from blogrec.blog.models import Post, PostQuerySet, Tag

Labels = TypeVar("Labels", bound=QuerySet[Any])


def written_by(author: User) -> PostQuerySet:
    """An author's own posts, drafts included, the last changed first."""
    posts = Post.objects.visible_to(author, own_drafts=True).filter(author=author)
    return posts.order_by("-updated_at", "-id")


def linkable_to(post: Post | None, user: User) -> PostQuerySet:
    """What the user may name as a post's translation: its author's posts that they may edit."""
    posts = Post.objects.editable_by(user).filter(author=post.author if post else user)
    return posts.order_by("-updated_at", "-id")


def for_editors(editor: User, state: str) -> PostQuerySet:
    """Everyone's posts that are "scheduled" or "published", or else submitted. The next first."""
    posts = Post.objects.editable_by(editor)
    published, is_later = posts.filter(status=Post.Status.PUBLISHED), Q(published_at__gt=now())
    if state == "published":
        return published.exclude(is_later).newest_first()
    if state == "scheduled":
        return published.filter(is_later).order_by("published_at", "id")
    return posts.filter(status=Post.Status.SUBMITTED).order_by("updated_at", "id")


def labels_to_curate(labels: Labels, viewer: Viewer) -> Labels:
    """For an editor, without the tags that only drafts have, which tell what those are about."""
    is_editor = viewer.is_authenticated and viewer.edits_others
    if labels.model is not Tag or not is_editor or may_change_any_post(viewer):
        return labels
    seen = Post.objects.visible_to(viewer, own_drafts=True)
    return labels.filter(Exists(seen.filter(tags=OuterRef("pk"))))
