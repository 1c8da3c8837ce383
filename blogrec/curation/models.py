from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from blogrec.accounts.models import Viewer
from blogrec.blog.models import Post

TITLE_LENGTH = 100
DESCRIPTION_LENGTH = 300
MAX_PARTS = 200
MAX_PINS = 5


def curates_posts(viewer: Viewer) -> bool:
    return viewer.is_staff and viewer.has_perm("blog.change_post")


class Series(models.Model):
    """Posts in a reading order."""

    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="series", verbose_name=_("owner")
    )
    title = models.CharField(_("title"), max_length=TITLE_LENGTH)
    description = models.CharField(_("description"), max_length=DESCRIPTION_LENGTH, blank=True)

    class Meta:
        verbose_name = _("series")
        verbose_name_plural = pgettext_lazy("plural", "series")
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        # Not by its title, which is as private as its posts and would get into logs.
        return reverse("series", args=[self.pk])

    def may_be_edited_by(self, viewer: Viewer) -> bool:
        return self.owner_id == viewer.pk or curates_posts(viewer)


class Part(models.Model):
    series = models.ForeignKey(
        Series, models.CASCADE, related_name="parts", verbose_name=_("series")
    )
    post = models.OneToOneField(Post, models.CASCADE, related_name="part", verbose_name=_("post"))
    position = models.PositiveIntegerField(_("position"))

    class Meta:
        verbose_name = _("part of a series")
        verbose_name_plural = _("parts of series")

    def __str__(self) -> str:
        return f"{self.series_id}: {self.post_id}"


class Pin(models.Model):
    """Keeps a post at the top of the home page."""

    post = models.OneToOneField(Post, models.CASCADE, related_name="pin", verbose_name=_("post"))
    created_at = models.DateTimeField(_("since"), default=timezone.now)

    class Meta:
        verbose_name = _("pinned post")
        verbose_name_plural = _("pinned posts")
        ordering = ["-pk"]

    def __str__(self) -> str:
        return str(self.post_id)
