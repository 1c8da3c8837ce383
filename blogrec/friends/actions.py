"""Requests, friendships and blocks. Each is safe to repeat, and to race with any other."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from blogrec.accounts.models import User
from blogrec.friends.models import Block, Friendship, FriendshipQuerySet, OptOut
from blogrec.friends.rules import people_in_reach_of
from blogrec.notifications.actions import notify, withdraw
from blogrec.notifications.models import Notification

MAX_OPEN_REQUESTS = 500
MAX_BLOCKS = 5000
Kind = Notification.Kind


def send_request(sender: User, recipient: User) -> None:
    """If the recipient has asked already, the two become friends."""
    if sender == recipient:
        raise ValidationError(_("You can't be your own friend."))
    reachable = people_in_reach_of(sender).filter(pk=recipient.pk)
    if not reachable.exists():
        raise ValidationError(_("You can't send this person a request."))
    if not Friendship.objects.between(sender, recipient).exists():
        _store_request(sender, recipient)
    _accept(sender, recipient)
    # A block made meanwhile may have found nothing to end yet.
    if not reachable.exists():
        separate(sender, recipient)


def accept_request(recipient: User, sender: User) -> None:
    _accept(recipient, sender)
    if not Friendship.objects.between(sender, recipient).accepted().exists():
        raise ValidationError(_("This person has no open request to you."))


def cancel_request(sender: User, recipient: User) -> None:
    pair = Friendship.objects.between(sender, recipient)
    _end(pair.filter(state=Friendship.asked_by(sender, recipient)), sender, recipient)


def decline_request(recipient: User, sender: User) -> None:
    """The sender is not told."""
    cancel_request(sender, recipient)


def unfriend(user: User, friend: User) -> None:
    _end(Friendship.objects.between(user, friend).accepted(), user, friend)


def separate(one: User, other: User) -> None:
    """End any friendship or request between the two."""
    _end(Friendship.objects.between(one, other), one, other)


def block(user: User, other: User) -> None:
    if user == other:
        raise ValidationError(_("You can't block yourself."))
    if user.blocks.exclude(blocked=other).count() >= MAX_BLOCKS:
        raise ValidationError(_("You can block up to %d people.") % MAX_BLOCKS)
    Block.objects.get_or_create(user=user, blocked=other)
    separate(user, other)


def unblock(user: User, other: User) -> None:
    user.blocks.filter(blocked=other).delete()


def set_suggestible(user: User, suggestible: bool) -> None:
    if suggestible:
        OptOut.objects.filter(user=user).delete()
    else:
        OptOut.objects.get_or_create(user=user)


def _store_request(sender: User, recipient: User) -> None:
    sent = Q(low=sender, state=Friendship.State.ASKED_BY_LOW) | Q(
        high=sender, state=Friendship.State.ASKED_BY_HIGH
    )
    if Friendship.objects.filter(sent).count() >= MAX_OPEN_REQUESTS:
        raise ValidationError(
            _("You have %d unanswered requests. Cancel some first.") % MAX_OPEN_REQUESTS
        )
    low, high = sorted([sender.pk, recipient.pk])
    with transaction.atomic():
        _friendship, created = Friendship.objects.get_or_create(
            low_id=low, high_id=high, defaults={"state": Friendship.asked_by(sender, recipient)}
        )
        if created:
            notify(recipient.pk, sender.pk, Kind.FRIEND_REQUEST)


def _accept(recipient: User, sender: User) -> None:
    pair = Friendship.objects.between(sender, recipient)
    request = pair.filter(state=Friendship.asked_by(sender, recipient))
    with transaction.atomic():
        if request.update(state=Friendship.State.ACCEPTED, since=timezone.now()):
            withdraw(recipient.pk, sender.pk, Kind.FRIEND_REQUEST)
            notify(sender.pk, recipient.pk, Kind.FRIEND_ACCEPTED)


def _end(link: FriendshipQuerySet, one: User, other: User) -> None:
    with transaction.atomic():
        if link.delete()[0]:
            for kind in (Kind.FRIEND_REQUEST, Kind.FRIEND_ACCEPTED):
                withdraw(one.pk, other.pk, kind)
                withdraw(other.pk, one.pk, kind)
