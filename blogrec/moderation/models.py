import secrets
from datetime import datetime, timedelta
from typing import Self

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from blogrec.accounts.models import USERNAME_LENGTH, User
from blogrec.blog.models import TITLE_LENGTH, Post
from blogrec.comments.models import Comment
from blogrec.core.fields import KeyField

NOTE_LENGTH = 500
SUBJECT_LENGTH = 200
INVITATION_LIFE = timedelta(days=14)

# What can be reported and decided on.
Subject = Post | Comment | User


def kind_of(subject: Subject) -> str:
    """Also the name of the field in which a report holds it."""
    return {Post: "post", Comment: "comment", User: "account"}[subject.__class__]


def account_of(subject: Subject) -> User | None:
    return subject if isinstance(subject, User) else subject.author


class Report(models.Model):
    """An open complaint about one subject. A decision deletes it, and the log keeps the outcome."""

    class Reason(models.TextChoices):
        SPAM = "spam", _("Spam or advertising")
        ABUSE = "abuse", _("Abuse or harassment")
        ILLEGAL = "illegal", _("Illegal or copied content")
        OTHER = "other", _("Something else")

    reporter = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="+", verbose_name=_("reporter")
    )
    post = models.ForeignKey(Post, models.CASCADE, null=True, blank=True, verbose_name=_("post"))
    comment = models.ForeignKey(
        Comment, models.CASCADE, null=True, blank=True, verbose_name=_("comment")
    )
    account = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, null=True, blank=True, verbose_name=_("account")
    )
    reason = models.CharField(_("reason"), max_length=12, choices=Reason)
    note = models.TextField(_("note"), max_length=NOTE_LENGTH, blank=True)
    created_at = models.DateTimeField(_("time"), default=timezone.now)
    # The subject as the reporter saw it: its writer may edit it, or make it a draft.
    title = models.CharField(_("title"), max_length=TITLE_LENGTH, blank=True)
    text = models.TextField(_("text"), blank=True)

    class Meta:
        verbose_name = _("report")
        verbose_name_plural = _("reports")
        permissions = [("moderate", "Can moderate posts, comments and accounts")]
        constraints = [
            models.UniqueConstraint(fields=["reporter", kind], name=f"one_{kind}_report")
            for kind in ("post", "comment", "account")
        ]

    def __str__(self) -> str:
        return f"{self.get_reason_display()}: {self.title}"

    @property
    def subject(self) -> Subject | None:
        return self.post or self.comment or self.account


class Action(models.TextChoices):
    APPROVE = "approve", _("Approved")
    DISMISS = "dismiss", _("Dismissed reports")
    REMOVE = "remove", _("Removed")
    SUSPEND = "suspend", _("Suspended the account")
    REINSTATE = "reinstate", _("Lifted the suspension")
    REMOVE_ACCOUNT = "remove_account", _("Removed the account and all it wrote")
    PASSWORD_LINK = "password_link", _("Issued a password link")
    INVITE = "invite", _("Created an invitation")
    REVOKE = "revoke", _("Revoked an invitation")
    REGISTRATION = "registration", _("Changed who may register")
    ROLE = "role", _("Changed the role")


DECISIONS = [
    *[Action.APPROVE, Action.DISMISS, Action.REMOVE],
    *[Action.SUSPEND, Action.REINSTATE, Action.REMOVE_ACCOUNT],
]

IRREVERSIBLE = [Action.REMOVE, Action.REMOVE_ACCOUNT]


class LogEntry(models.Model):
    """What a moderator did. It holds names as text, to outlast the accounts and posts."""

    moderator = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, related_name="+", null=True, editable=False
    )
    moderator_name = models.CharField(_("moderator"), max_length=USERNAME_LENGTH)
    # A name can be registered again, so an account's record goes by this.
    account = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, related_name="+", null=True, editable=False
    )
    action = models.CharField(_("action"), max_length=20, choices=Action)
    account_name = KeyField(_("account"), max_length=USERNAME_LENGTH, blank=True, db_index=True)
    subject = models.CharField(_("subject"), max_length=SUBJECT_LENGTH, blank=True)
    reason = models.CharField(_("reason"), max_length=NOTE_LENGTH, blank=True)
    created_at = models.DateTimeField(_("time"), default=timezone.now)

    class Meta:
        verbose_name = _("log entry")
        verbose_name_plural = _("moderation log")
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"{self.moderator_name}: {self.get_action_display()}"


def new_code() -> str:
    return secrets.token_hex(12)


def new_expiry() -> datetime:
    return timezone.now() + INVITATION_LIFE


class InvitationQuerySet(models.QuerySet["Invitation"]):
    def usable(self) -> Self:
        return self.filter(used_at=None, expires_at__gt=timezone.now())


class Invitation(models.Model):
    """Lets one person register while registration is by invitation."""

    code = KeyField(_("code"), max_length=24, unique=True, default=new_code, editable=False)
    created_by = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.SET_NULL,
        related_name="+",
        null=True,
        verbose_name=_("invited by"),
    )
    note = models.CharField(_("note"), max_length=SUBJECT_LENGTH, blank=True)
    expires_at = models.DateTimeField(_("expires at"), default=new_expiry)
    used_at = models.DateTimeField(_("used at"), null=True, blank=True)
    used_by = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.SET_NULL,
        related_name="+",
        null=True,
        blank=True,
        verbose_name=_("used by"),
    )

    objects = InvitationQuerySet.as_manager()

    class Meta:
        verbose_name = _("invitation")
        verbose_name_plural = _("invitations")
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.note or f"#{self.pk}"

    def get_absolute_url(self) -> str:
        return f"{reverse('register')}?invitation={self.code}"

    @property
    def is_usable(self) -> bool:
        return self.used_at is None and self.expires_at > timezone.now()


def case_url(subject: Subject) -> str:
    return reverse("moderation-case", args=[kind_of(subject), subject.pk])
