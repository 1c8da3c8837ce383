from django.db import models
from django.utils.translation import gettext_lazy as _


class Announcement(models.Model):
    """A released post that followers, and those it mentions, need not be told of again."""

    post = models.OneToOneField(
        "blog.Post", models.CASCADE, related_name="+", verbose_name=_("post")
    )
    # The one whose mentions were looked at.
    revision = models.PositiveIntegerField(_("revision"))

    class Meta:
        verbose_name = _("announced post")
        verbose_name_plural = _("announced posts")

    def __str__(self) -> str:
        return f"{self.post_id} ({self.revision})"
