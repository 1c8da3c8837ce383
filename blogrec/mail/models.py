from typing import Self

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

ERROR_LENGTH = 500


class MailQuerySet(models.QuerySet["Mail"]):
    def due(self) -> Self:
        return self.filter(next_try_at__lte=timezone.now())

    def failing(self) -> Self:
        """Those that the last try failed to send, whether or not another will follow."""
        return self.exclude(error="")


class Mail(models.Model):
    """A message in the outbox. Its text holds links that open accounts, and goes once it ends."""

    class Purpose(models.TextChoices):
        PASSWORD = "password", _("Password link")
        CONFIRMATION = "confirmation", _("Confirmation of an address")
        SUBSCRIPTION = "subscription", _("Confirmation of a subscription")

    user = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.CASCADE,
        related_name="+",
        null=True,
        verbose_name=_("user"),
    )
    purpose = models.CharField(_("purpose"), max_length=20, choices=Purpose)
    recipient = models.EmailField(_("recipient"))
    created_at = models.DateTimeField(_("time"), default=timezone.now)
    # Empty once it is sent or given up.
    next_try_at = models.DateTimeField(
        _("next try"), null=True, default=timezone.now, db_index=True
    )
    sent_at = models.DateTimeField(_("sent at"), null=True)
    tries = models.PositiveSmallIntegerField(_("tries"), default=0)
    error = models.CharField(_("error"), max_length=ERROR_LENGTH, blank=True)
    subject = models.CharField(max_length=200)
    body = models.TextField(blank=True)

    objects = MailQuerySet.as_manager()

    class Meta:
        verbose_name = _("mail")
        verbose_name_plural = _("outbox")

    def __str__(self) -> str:
        return f"{self.get_purpose_display()}: {self.recipient}"
