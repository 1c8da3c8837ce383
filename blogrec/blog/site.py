"""What staff set about the site as a whole."""

from typing import Any, Self

from django.db import models
from django.utils.translation import gettext_lazy as _

from blogrec.core import images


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

    class Meta:
        verbose_name = _("site settings")
        verbose_name_plural = _("site settings")

    def __str__(self) -> str:
        return self.name

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.pk = 1
        super().save(*args, **kwargs)

    @classmethod
    def current(cls) -> Self:
        return cls._default_manager.first() or cls()
