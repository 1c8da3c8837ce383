from typing import Any, Self

from django.conf import settings
from django.contrib.auth.models import AnonymousUser
from django.core.validators import MaxLengthValidator
from django.db import models, transaction
from django.db.models import Count, Exists, OuterRef, Q, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from blogrec.accounts.models import User, Viewer
from blogrec.blog.models import KEY_LENGTH, Post
from blogrec.comments import rendering
from blogrec.core import markdown
from blogrec.core.bulk import batches
from blogrec.core.fields import KeyField
from blogrec.friends.rules import not_hidden

BODY_LENGTH = 20_000
GUEST_NAME_LENGTH = 255


def readable_by(viewer: Viewer) -> Q:
    """The comments that the viewer may read, under a post that they may open."""
    rule = Q(status=Comment.Status.PUBLISHED) & (Q(author__is_active=True) | Q(author=None))
    if viewer.is_authenticated:
        if unhidden := not_hidden(viewer, "author"):
            # Authors answer for what stands under their posts.
            rule &= unhidden | Q(post__author=viewer)
        return rule | Q(author=viewer)
    return rule


def _post_is_open(viewer: Viewer) -> Exists:
    return Exists(Post.objects.visible_to(viewer, own_drafts=True).filter(pk=OuterRef("post")))


class CommentQuerySet(models.QuerySet["Comment"]):
    def public(self) -> Self:
        return self.filter(readable_by(AnonymousUser()))

    def visible_to(self, viewer: Viewer) -> Self:
        return self.filter(readable_by(viewer), _post_is_open(viewer))

    def within_reach(self, user: User) -> Self:
        """The visible ones, and the user's own under posts that have closed to them."""
        readable = self.filter(readable_by(user)).annotate(post_is_open=_post_is_open(user))
        return readable.filter(Q(post_is_open=True) | Q(author=user))

    def written_by(self, user: User) -> Self:
        return self.within_reach(user).filter(author=user).with_post().order_by("-pk")

    def with_post(self) -> Self:
        return self.select_related("author", "post").defer("post__body", "post__html", "post__toc")


class Comment(models.Model):
    class Status(models.TextChoices):
        PUBLISHED = "published", _("Published")
        HELD = "held", _("Awaiting review")
        # Emptied of text and author, and kept only to hold its replies together.
        DELETED = "deleted", _("Deleted")

    post = models.ForeignKey(Post, models.CASCADE, related_name="comments", verbose_name=_("post"))
    parent = models.ForeignKey(
        "self",
        models.SET_NULL,
        related_name="replies",
        null=True,
        blank=True,
        verbose_name=_("in reply to"),
    )
    # No cascade: a receiver erases a departing user's comments, and spares others' replies.
    author = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.SET_NULL,
        related_name="comments",
        null=True,
        blank=True,
        verbose_name=_("author"),
    )
    # Only imports bring comments by guests.
    guest_name = models.CharField(_("guest's name"), max_length=GUEST_NAME_LENGTH, blank=True)
    import_key = KeyField(max_length=KEY_LENGTH, null=True, unique=True, editable=False)
    status = models.CharField(
        _("status"), max_length=12, choices=Status, default=Status.PUBLISHED, db_index=True
    )
    created_at = models.DateTimeField(_("written at"), default=timezone.now, db_index=True)
    edited_at = models.DateTimeField(_("edited at"), null=True, blank=True)
    # The markdown.VERSION that made `html`.
    renderer = models.PositiveSmallIntegerField(
        default=markdown.current_version, editable=False, db_index=True
    )
    html = models.TextField(blank=True, editable=False)
    body = models.TextField(_("text"), validators=[MaxLengthValidator(BODY_LENGTH)])

    objects = CommentQuerySet.as_manager()

    # For the current reader, where `within_reach` gave the comment.
    post_is_open = True
    _rendered_body: str | None = None

    class Meta:
        verbose_name = _("comment")
        verbose_name_plural = _("comments")

    def __str__(self) -> str:
        return Truncator(" ".join(self.body.split())).chars(80) or self.get_status_display()

    def save(self, *args: Any, **kwargs: Any) -> None:
        if "body" in (kwargs.get("update_fields") or ["body"]):
            self.derive_fields()
        with transaction.atomic():
            # The post first, as everywhere: the other order deadlocks on MySQL.
            Post.objects.select_for_update().filter(pk=self.post_id).exists()
            super().save(*args, **kwargs)
            recount([self.post_id])

    def get_absolute_url(self) -> str:
        return f"{self.post.get_absolute_url()}?comment={self.pk}#comment-{self.pk}"

    @property
    def author_name(self) -> str:
        return self.author.display_name if self.author else self.guest_name

    @property
    def is_held(self) -> bool:
        return self.status == self.Status.HELD

    def may_be_edited_by(self, viewer: Viewer) -> bool:
        return viewer.is_authenticated and self.author_id == viewer.pk

    def may_be_deleted_by(self, viewer: Viewer) -> bool:
        """Authors keep order under their own posts."""
        return self.may_be_edited_by(viewer) or self.post.is_by(viewer)

    def derive_fields(self) -> None:
        """Call it before taking a lock: saving then does not render the text again."""
        if self.body != self._rendered_body:
            self.html, self._rendered_body = rendering.render(self.body), self.body
            self.renderer = markdown.VERSION


def recount(post_ids: list[int]) -> None:
    """Set the posts' `comment_count`. Needed after any change that bypasses `save`."""
    public = Comment.objects.public().filter(post=OuterRef("pk")).values("post")
    total = Coalesce(Subquery(public.annotate(total=Count("pk")).values("total")), 0)
    for batch in batches(sorted(post_ids)):
        Post.objects.filter(pk__in=batch).update(comment_count=total)
