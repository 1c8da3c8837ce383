from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from blogrec.blog.models import Post


class Kind(models.IntegerChoices):
    VIEW = 1, _("View")
    LIKE = 2, _("Like")
    FAVORITE = 3, _("Favorite")


COUNTER_OF = {Kind.VIEW: "reader_count", Kind.LIKE: "like_count", Kind.FAVORITE: "favorite_count"}


class BaseEvent(models.Model):
    """The first time a reader viewed, liked or favorited a post."""

    post = models.ForeignKey(Post, models.CASCADE, verbose_name=_("post"))
    kind = models.PositiveSmallIntegerField(_("kind"), choices=Kind)
    # Unix seconds: jobs read millions of these, and integers need no parsing.
    time = models.BigIntegerField(_("time"), null=True, blank=True)
    # Of a view: the reader came to the end of the text, then or later.
    finished = models.BooleanField(_("read to the end"), default=False, db_default=False)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return f"{self.get_kind_display()}: {self.post}"


class Event(BaseEvent):
    # The unique constraint already indexes the user.
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, db_index=False, verbose_name=_("user")
    )

    is_counted = True

    class Meta:
        verbose_name = _("event")
        verbose_name_plural = _("events")
        constraints = [models.UniqueConstraint(fields=["user", "post", "kind"], name="one_event")]
        indexes = [models.Index(fields=["time"], name="event_time")]


class GuestEvent(BaseEvent):
    guest = models.CharField(_("guest"), max_length=32)
    # A keyed hash of the guest's address, the post and the kind, so it links no two posts.
    source = models.CharField(max_length=32, blank=True, db_index=True, editable=False)
    # One that is not counted is still the guest's own like or read.
    is_counted = models.BooleanField(_("counted"), default=True, editable=False)

    class Meta:
        verbose_name = _("guest event")
        verbose_name_plural = _("guest events")
        constraints = [
            models.UniqueConstraint(fields=["guest", "post", "kind"], name="one_guest_event")
        ]
        indexes = [models.Index(fields=["time"], name="guest_event_time")]


class GuestTotal(models.Model):
    """How many guests, long gone, viewed or liked a post in one week."""

    # The unique constraint already indexes the post.
    post = models.ForeignKey(Post, models.CASCADE, db_index=False, verbose_name=_("post"))
    kind = models.PositiveSmallIntegerField(_("kind"), choices=Kind)
    # Since Unix time began.
    week = models.IntegerField(editable=False)
    # The week's nth quarter of an hour -> events.
    quarters = models.JSONField(default=dict, editable=False)

    class Meta:
        verbose_name = _("past guests' total")
        verbose_name_plural = _("past guests' totals")
        constraints = [
            models.UniqueConstraint(fields=["post", "week", "kind"], name="one_guest_total")
        ]

    def __str__(self) -> str:
        return f"{self.get_kind_display()}: {self.post}"
