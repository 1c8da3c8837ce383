"""What staff set about the site as a whole."""

import secrets
from typing import Any

from django.core.validators import MaxLengthValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from blogrec.core import images
from blogrec.core.languages import Language


def new_edition() -> int:
    return secrets.randbits(62)


class Site(models.Model):
    """The table's one row. Until it is first saved, the defaults apply."""

    class Registration(models.TextChoices):
        OPEN = "open", _("Open to everyone")
        INVITE = "invite", _("By invitation")
        CLOSED = "closed", _("Closed")

    name = models.CharField(_("name"), max_length=60, default="blogrec")
    description = models.CharField(_("description"), max_length=300, blank=True)
    logo = models.CharField(_("logo"), max_length=images.URL_LENGTH, blank=True, editable=False)
    registration = models.CharField(
        _("registration"), max_length=10, choices=Registration, default=Registration.OPEN
    )
    new_accounts_may_publish = models.BooleanField(_("new accounts may publish"), default=True)
    language = models.CharField(
        _("language"), max_length=10, blank=True, choices=[("", _("Automatic")), *Language.choices]
    )
    favicon = models.CharField(max_length=images.URL_LENGTH, blank=True, editable=False)
    accent = models.CharField(max_length=7, blank=True)
    links_about = models.BooleanField(default=True)
    # Each link is a `label` and a `url`.
    menu = models.JSONField(default=list, blank=True)
    footer = models.TextField(max_length=5000, blank=True, validators=[MaxLengthValidator(5000)])
    custom_css = models.TextField(
        max_length=50_000, blank=True, validators=[MaxLengthValidator(50_000)]
    )
    # Renewed by changes that `Post.updated_at` does not show, such as a deletion.
    edition = models.BigIntegerField(default=new_edition, editable=False)
    # Renewed after each saved post commits, which may be long after its `updated_at`.
    last_save = models.BigIntegerField(default=0, editable=False)

    # Read once an edition, not with every request.
    LONG_FIELDS = ("menu", "footer", "custom_css")

    class Meta:
        verbose_name = _("site settings")
        verbose_name_plural = _("site settings")

    def __str__(self) -> str:
        return self.name

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.pk, self.edition = 1, new_edition()
        super().save(*args, **kwargs)

    @classmethod
    def current(cls) -> "Site":
        return cls._default_manager.first() or cls()

    @classmethod
    def locked(cls) -> "Site":
        """The row, which others wait for until the transaction ends."""
        return cls._default_manager.select_for_update().get_or_create(pk=1)[0]
