import base64
import secrets
import uuid
from typing import Self

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

URL_LENGTH = 1000
NOTE_LENGTH = 100
ERROR_LENGTH = 300


class Event(models.TextChoices):
    POST_PUBLISHED = "post.published", _("A post is published")
    POST_CHANGED = "post.changed", _("A public post is changed")
    POST_REMOVED = "post.removed", _("A post is no longer public")
    COMMENT_CREATED = "comment.created", _("A comment appears")
    ACCOUNT_CREATED = "account.created", _("Someone registers")
    TEST = "test", _("Test")


CHOOSABLE_EVENTS = [(event.value, event.label) for event in Event if event != Event.TEST]


def new_secret() -> str:
    return f"whsec_{base64.b64encode(secrets.token_bytes(32)).decode()}"


class Webhook(models.Model):
    url = models.CharField(_("address"), max_length=URL_LENGTH)
    note = models.CharField(_("note"), max_length=NOTE_LENGTH, blank=True)
    events = models.JSONField(_("events"), default=list)
    is_active = models.BooleanField(_("active"), default=True)
    secret = models.CharField(max_length=60, default=new_secret, editable=False)
    created_at = models.DateTimeField(_("time"), default=timezone.now, editable=False)

    class Meta:
        verbose_name = _("webhook")
        verbose_name_plural = _("webhooks")
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.note or self.url

    def get_absolute_url(self) -> str:
        return reverse("webhook", args=[self.pk])


class DeliveryQuerySet(models.QuerySet["Delivery"]):
    def due(self) -> Self:
        wanted = models.Q(webhook__is_active=True) | models.Q(event=Event.TEST)
        return self.filter(wanted, next_try_at__lte=timezone.now())


class Delivery(models.Model):
    """One message to one webhook. It stores no text, which is read when it is sent."""

    class State(models.TextChoices):
        WAITING = "waiting", _("Waiting")
        DELIVERED = "delivered", _("Delivered")
        FAILED = "failed", _("Failed")
        WITHDRAWN = "withdrawn", _("Not sent: no longer public")

    webhook = models.ForeignKey(
        Webhook, models.CASCADE, related_name="deliveries", verbose_name=_("webhook")
    )
    message_id = models.UUIDField(default=uuid.uuid4, editable=False)
    event = models.CharField(_("event"), max_length=20, choices=Event)
    # The id of the post, comment or account.
    subject = models.BigIntegerField(default=0)
    created_at = models.DateTimeField(_("time"), default=timezone.now, db_index=True)
    state = models.CharField(_("state"), max_length=10, choices=State, default=State.WAITING)
    next_try_at = models.DateTimeField(
        _("next try"), null=True, default=timezone.now, db_index=True
    )
    tries = models.PositiveSmallIntegerField(_("tries"), default=0)
    # What the last try came to, such as "HTTP 204".
    answer = models.CharField(_("answer"), max_length=ERROR_LENGTH, blank=True)

    objects = DeliveryQuerySet.as_manager()

    class Meta:
        verbose_name = _("delivery")
        verbose_name_plural = _("deliveries")
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"{self.event} {self.subject}"


class Announced(models.Model):
    """Something public that webhooks know of. News is whatever differs from these rows."""

    kind = models.CharField(_("kind"), max_length=10)
    subject = models.BigIntegerField()
    revision = models.PositiveIntegerField(_("revision"), default=0)

    class Meta:
        verbose_name = _("announced item")
        verbose_name_plural = _("announced items")
        constraints = [models.UniqueConstraint(fields=["kind", "subject"], name="announced_once")]

    def __str__(self) -> str:
        return f"{self.kind} {self.subject}"
