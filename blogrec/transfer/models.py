from typing import Any

from django.db import models
from django.utils.translation import gettext_lazy as _

from blogrec.blog.models import Post
from blogrec.transfer import old_urls


class ImportedPost(models.Model):
    """What was last imported for a post, so that importing it again leaves later edits alone."""

    post = models.OneToOneField(
        Post, models.CASCADE, primary_key=True, related_name="+", verbose_name=_("post")
    )
    status = models.CharField(_("status in the file"), max_length=12, choices=Post.Status)
    language = models.CharField(max_length=10, blank=True, editable=False)
    content_digest = models.CharField(max_length=32, editable=False)
    # Of its comments and old URLs.
    extras_digest = models.CharField(max_length=32, editable=False)

    class Meta:
        verbose_name = _("imported post")
        verbose_name_plural = _("imported posts")

    def __str__(self) -> str:
        return str(self.post)


class Redirect(models.Model):
    path = models.CharField(_("old URL"), max_length=old_urls.MAX_LENGTH)
    fingerprint = models.CharField(max_length=32, db_index=True, editable=False)
    post = models.ForeignKey(Post, models.CASCADE, related_name="redirects", verbose_name=_("post"))

    class Meta:
        verbose_name = _("redirect")
        verbose_name_plural = _("redirects")

    def __str__(self) -> str:
        return self.path

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.path = old_urls.normal_path(self.path)
        self.fingerprint = old_urls.fingerprint(self.path)
        super().save(*args, **kwargs)
