from typing import Any

from django.db import models
from django.utils.translation import gettext_lazy as _

from blogrec.accounts.models import USERNAME_LENGTH
from blogrec.blog.models import KEY_LENGTH, Post
from blogrec.core.fields import KeyField
from blogrec.transfer import old_urls, sources


class PostImport(models.Model):
    """An import that added posts, and can be taken back."""

    name = models.CharField(_("file"), max_length=255)
    imported_at = models.DateTimeField(_("imported at"), auto_now_add=True)
    added = models.PositiveIntegerField(_("posts added"))
    new_users = models.JSONField(default=list, editable=False)

    class Meta:
        verbose_name = _("import of posts")
        verbose_name_plural = _("imports of posts")

    def __str__(self) -> str:
        return self.name


class ImportedPost(models.Model):
    """What was last imported for a post, so that importing it again leaves later edits alone."""

    post = models.OneToOneField(
        Post, models.CASCADE, primary_key=True, related_name="+", verbose_name=_("post")
    )
    # The import that added it.
    run = models.ForeignKey(
        PostImport, models.SET_NULL, null=True, related_name="origins", editable=False
    )
    # Empty for what the first release imported.
    source = KeyField(_("source"), max_length=sources.LENGTH, default="", db_index=True)
    name = KeyField(_("name in the source"), max_length=KEY_LENGTH, default="", db_index=True)
    author = KeyField(_("author in the file"), max_length=USERNAME_LENGTH, default="")
    status = models.CharField(_("status in the file"), max_length=12, choices=Post.Status)
    language = models.CharField(max_length=10, blank=True, editable=False)
    content_digest = models.CharField(max_length=32, editable=False)
    # Of the post as the import left it.
    post_digest = models.CharField(max_length=32, default="", editable=False)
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
    # A post is followed to its later addresses, and only by those who may see it.
    post = models.ForeignKey(
        Post, models.CASCADE, "redirects", null=True, blank=True, verbose_name=_("post")
    )
    # Any other address on this site or, with a post, the query and fragment after its own.
    target = models.CharField(_("leads to"), max_length=old_urls.MAX_LENGTH, blank=True, default="")

    class Meta:
        verbose_name = _("redirect")
        verbose_name_plural = _("redirects")

    def __str__(self) -> str:
        return self.path

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.path = old_urls.normal_path(self.path)
        self.fingerprint = old_urls.fingerprint(self.path)
        super().save(*args, **kwargs)

    @property
    def leads_to(self) -> str:
        return (self.post.get_absolute_url() if self.post else "") + self.target

    @classmethod
    def among(cls, paths: list[str]) -> set[str]:
        """Those that have a redirect."""
        marks = {path: old_urls.fingerprint(old_urls.normal_path(path)) for path in paths}
        stored = cls.objects.filter(fingerprint__in=marks.values())
        known = set(stored.values_list("fingerprint", flat=True))
        return {path for path, mark in marks.items() if mark in known}


class PlaceRedirect(models.Model):
    """An old URL of a category, tag or image."""

    path = models.CharField(_("old URL"), max_length=old_urls.MAX_LENGTH)
    fingerprint = models.CharField(max_length=32, unique=True, editable=False)
    # A stored image's URL, `/category/NAME` or `/tag/NAME`.
    target = models.TextField(_("leads to"))

    class Meta:
        verbose_name = _("redirect of a list or image")
        verbose_name_plural = _("redirects of lists and images")

    def __str__(self) -> str:
        return self.path


class CopiedImage(models.Model):
    """An image from another site, which later imports use without fetching it again."""

    address = models.TextField(_("old URL"))
    url = models.TextField(_("leads to"))

    class Meta:
        verbose_name = _("copied image")
        verbose_name_plural = _("copied images")

    def __str__(self) -> str:
        return self.address
