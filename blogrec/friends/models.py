from typing import Self

from django.conf import settings
from django.db import models
from django.db.models import F, Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from blogrec.accounts.models import User


class FriendshipQuerySet(models.QuerySet["Friendship"]):
    def accepted(self) -> Self:
        return self.filter(state=Friendship.State.ACCEPTED)

    def pending(self) -> Self:
        return self.exclude(state=Friendship.State.ACCEPTED)

    def between(self, one: User, other: User) -> Self:
        low, high = sorted([one.pk, other.pk])
        return self.filter(low=low, high=high)


class Friendship(models.Model):
    """All there is between two people: a request from either, or a friendship.

    A pair has one row, lower id first, so the database refuses self-links and duplicates in
    either order, and of two requests that cross only one can be stored.
    """

    class State(models.IntegerChoices):
        ACCEPTED = 0, _("Friends")
        ASKED_BY_LOW = 1, _("The first has asked")
        ASKED_BY_HIGH = 2, _("The second has asked")

    low = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.CASCADE,
        related_name="friendships_as_low",
        db_index=False,
        verbose_name=_("first person"),
    )
    high = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.CASCADE,
        related_name="friendships_as_high",
        db_index=False,
        verbose_name=_("second person"),
    )
    state = models.PositiveSmallIntegerField(_("state"), choices=State, default=State.ACCEPTED)
    since = models.DateTimeField(_("since"), default=timezone.now)

    objects = FriendshipQuerySet.as_manager()

    class Meta:
        verbose_name = _("friendship or request")
        verbose_name_plural = _("friendships and requests")
        constraints = [
            models.UniqueConstraint(fields=["low", "high"], name="one_friendship"),
            models.CheckConstraint(
                condition=Q(low__lt=F("high")),
                name="friendship_in_order",
                violation_error_message=_("Choose two different people."),
            ),
        ]
        indexes = [models.Index(fields=["high", "state", "low"], name="friendship_from_high")]

    def __str__(self) -> str:
        return f"{self.low} ↔ {self.high}"

    @classmethod
    def asked_by(cls, sender: User, recipient: User) -> State:
        return cls.State.ASKED_BY_LOW if sender.pk < recipient.pk else cls.State.ASKED_BY_HIGH


class Block(models.Model):
    """Hides two people from each other, until the one who blocked lifts it."""

    user = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.CASCADE,
        related_name="blocks",
        db_index=False,
        verbose_name=_("user"),
    )
    blocked = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.CASCADE,
        related_name="blocked_by",
        verbose_name=_("blocked person"),
    )
    since = models.DateTimeField(_("since"), default=timezone.now)

    class Meta:
        verbose_name = _("block")
        verbose_name_plural = _("blocks")
        constraints = [
            models.UniqueConstraint(fields=["user", "blocked"], name="one_block"),
            models.CheckConstraint(
                condition=~Q(user=F("blocked")),
                name="no_self_block",
                violation_error_message=_("Choose two different people."),
            ),
        ]

    def __str__(self) -> str:
        return f"{self.user} → {self.blocked}"


class OptOut(models.Model):
    """Someone who is not to be suggested to others."""

    user = models.OneToOneField(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="opt_out", verbose_name=_("user")
    )

    class Meta:
        verbose_name = _("opt-out")
        verbose_name_plural = _("opt-outs")

    def __str__(self) -> str:
        return str(self.user)
