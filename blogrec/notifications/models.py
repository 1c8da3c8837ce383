from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


class Notification(models.Model):
    """Someone did something that concerns the recipient.

    It holds no text: names and titles are read when it is shown, under that moment's rules.
    """

    class Kind(models.TextChoices):
        FRIEND_REQUEST = "friend_request", _("Friend request")
        FRIEND_ACCEPTED = "friend_accepted", _("Accepted request")
        FOLLOW = "follow", _("New follower")
        LIKE = "like", _("Liked post")
        COMMENT = "comment", _("New comment")
        REPLY = "reply", _("New reply")
        POST = "post", _("New post by someone you follow")
        MENTION = "mention", _("Mention")

    # The unique constraint already indexes the recipient.
    recipient = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.CASCADE,
        related_name="notifications",
        db_index=False,
        verbose_name=_("recipient"),
    )
    actor = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="+", verbose_name=_("from")
    )
    kind = models.CharField(_("kind"), max_length=20, choices=Kind)
    post = models.ForeignKey(
        "blog.Post", models.CASCADE, related_name="+", null=True, blank=True, verbose_name=_("post")
    )
    comment_id = models.BigIntegerField(null=True, editable=False, db_index=True)
    # From the comment's id, else the post's, else 0: a unique key would let NULLs repeat.
    subject = models.BigIntegerField(default=0, editable=False)
    created_at = models.DateTimeField(_("time"), default=timezone.now)
    is_read = models.BooleanField(_("seen"), default=False)
    # When to mail it, if the recipient wants that. Empty once that is settled.
    mail_at = models.DateTimeField(null=True, editable=False, db_index=True)
    mail_tries = models.PositiveSmallIntegerField(default=0, db_default=0, editable=False)

    class Meta:
        verbose_name = _("notification")
        verbose_name_plural = _("notifications")
        constraints = [
            models.UniqueConstraint(
                fields=["recipient", "actor", "kind", "subject"], name="one_notification"
            )
        ]
        indexes = [models.Index(fields=["recipient", "is_read"], name="notification_unread")]

    def __str__(self) -> str:
        return f"{self.get_kind_display()}: {self.actor} → {self.recipient}"
