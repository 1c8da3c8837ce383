import hashlib
import secrets
import uuid
from datetime import timedelta

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from blogrec.core.fields import KeyField
from blogrec.core.languages import Language
from blogrec.mail.models import ERROR_LENGTH
from blogrec.notifications.models import Notification

EMAIL_LENGTH = 254
WEEK = timedelta(days=7)
# The kind of mail that is no notification.
DIGEST = "digest"
KINDS = [(DIGEST, _("Weekly digest")), *Notification.Kind.choices]


def fingerprint(email: str) -> str:
    return hashlib.sha256(email.encode()).hexdigest()


def new_token() -> str:
    return secrets.token_hex(20)


class Subscriber(models.Model):
    """An address that gets the digest, or did. An account's follows the account's own."""

    class Source(models.TextChoices):
        FORM = "form", _("Subscribed here")
        IMPORT = "import", _("Imported")

    # In lower case.
    email = KeyField(_("email"), max_length=EMAIL_LENGTH, unique=True)
    user = models.OneToOneField(
        settings.AUTH_USER_MODEL,
        models.CASCADE,
        related_name="+",
        null=True,
        verbose_name=_("user"),
    )
    language = models.CharField(_("language"), max_length=10, choices=Language, blank=True)
    source = models.CharField(_("source"), max_length=10, choices=Source, default=Source.FORM)
    created_at = models.DateTimeField(_("since"), default=timezone.now)
    # The queue. Empty for those who have left.
    next_digest_at = models.DateTimeField(_("next digest"), null=True, db_index=True)
    left_at = models.DateTimeField(_("unsubscribed at"), null=True)
    # When the last digest was made, and the highest post id then: anything later is new.
    last_digest_at = models.DateTimeField(_("last digest"), null=True)
    last_post_id = models.BigIntegerField(default=0, editable=False)
    tries = models.PositiveIntegerField(_("tries"), default=0)
    error = models.CharField(_("error"), max_length=ERROR_LENGTH, blank=True)

    class Meta:
        verbose_name = _("subscriber")
        verbose_name_plural = _("subscribers")

    def __str__(self) -> str:
        return self.email

    @property
    def is_subscribed(self) -> bool:
        return self.next_digest_at is not None


class Erased(models.Model):
    """A deleted subscriber, whom no import may bring back."""

    fingerprint = models.CharField(max_length=64, unique=True)

    class Meta:
        verbose_name = _("erased subscriber")
        verbose_name_plural = _("erased subscribers")

    def __str__(self) -> str:
        return self.fingerprint


class SubscriptionRequest(models.Model):
    """Someone typed an address into the form."""

    email = models.CharField(_("email"), max_length=EMAIL_LENGTH)
    language = models.CharField(_("language"), max_length=10, choices=Language)
    token = KeyField(max_length=40, unique=True, default=new_token, editable=False)
    created_at = models.DateTimeField(_("time"), default=timezone.now)
    # Shared by the spellings of one address, and by the requests of one quarter of an hour.
    mailbox = models.CharField(max_length=64, editable=False)
    period = models.BigIntegerField(editable=False)

    class Meta:
        verbose_name = _("subscription request")
        verbose_name_plural = _("subscription requests")
        constraints = [models.UniqueConstraint(fields=["mailbox", "period"], name="one_request")]

    def __str__(self) -> str:
        return self.email


class MailChoice(models.Model):
    """A kind of notification that a user also wants by mail."""

    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="+", verbose_name=_("user")
    )
    kind = models.CharField(_("kind"), max_length=20, choices=Notification.Kind)
    # That of the page where they chose, for accounts that follow their browser's.
    language = models.CharField(_("language"), max_length=10, choices=Language, blank=True)

    class Meta:
        verbose_name = _("choice of mail")
        verbose_name_plural = _("choices of mail")
        constraints = [models.UniqueConstraint(fields=["user", "kind"], name="one_mail_choice")]

    def __str__(self) -> str:
        return f"{self.user}: {self.kind}"


class Letter(models.Model):
    """A digest or notification that the mail server has accepted."""

    user = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.CASCADE,
        related_name="+",
        null=True,
        verbose_name=_("user"),
    )
    subscriber = models.ForeignKey(
        Subscriber, models.SET_NULL, related_name="+", null=True, verbose_name=_("subscriber")
    )
    kind = models.CharField(_("kind"), max_length=20, choices=KINDS)
    # The ids of the posts that it brought as news.
    posts = models.JSONField(_("posts"), default=list)
    # Names a notification, which a like that is taken back and given again makes anew.
    about = models.CharField(max_length=50, blank=True, editable=False)
    # In its links to posts.
    key = models.UUIDField(default=uuid.uuid4, unique=True, editable=False)
    sent_at = models.DateTimeField(_("sent at"), default=timezone.now, db_index=True)
    clicked_at = models.DateTimeField(_("first click"), null=True)

    class Meta:
        verbose_name = _("sent mail")
        verbose_name_plural = _("sent mails")

    def __str__(self) -> str:
        return self.get_kind_display()
