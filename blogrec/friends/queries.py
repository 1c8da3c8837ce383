from collections import defaultdict
from collections.abc import Collection
from enum import StrEnum

from django.db.models import Q, QuerySet
from django.db.models.functions import Lower

from blogrec.accounts.models import User
from blogrec.friends.models import Friendship, OptOut
from blogrec.friends.rules import is_friend_of, people_visible_to

State = Friendship.State

# Of the friends that two people have in common.
NAMES_SHOWN = 3


class Relation(StrEnum):
    """What another person is to the user."""

    NONE = "none"
    FRIEND = "friend"
    REQUEST_SENT = "request_sent"
    REQUEST_RECEIVED = "request_received"
    BLOCKED = "blocked"


def relation(user: User, other: User) -> Relation:
    state = Friendship.objects.between(user, other).values_list("state", flat=True).first()
    if state is None:
        return Relation.BLOCKED if user.blocks.filter(blocked=other).exists() else Relation.NONE
    if state == State.ACCEPTED:
        return Relation.FRIEND
    is_own = state == Friendship.asked_by(user, other)
    return Relation.REQUEST_SENT if is_own else Relation.REQUEST_RECEIVED


def friends_of(user: User) -> QuerySet[User]:
    return _by_name(User.objects.filter(is_friend_of(user), is_active=True))


def named(people: QuerySet[User], part: str) -> QuerySet[User]:
    return people.filter(Q(username__icontains=part) | Q(nickname__icontains=part))


def common_friends(user: User, other: User) -> QuerySet[User]:
    return friends_of(user).filter(is_friend_of(other))


def common_friend_ids(user: User, others: Collection[int]) -> dict[int, list[int]]:
    """For each of the others who has any, the active friends they share with the user."""
    friends = friends_of(user).order_by().values("pk")
    shared = defaultdict(list)
    for near, far in (("low", "high"), ("high", "low")):
        links = Friendship.objects.accepted().filter(**{f"{far}__in": others})
        for other, friend in links.filter(**{f"{near}__in": friends}).values_list(far, near):
            shared[other].append(friend)
    return {other: sorted(ids) for other, ids in shared.items()}


def asking(user: User) -> QuerySet[User]:
    """People whose requests wait for the user's answer."""
    return _with_request(user, as_low=State.ASKED_BY_HIGH, as_high=State.ASKED_BY_LOW)


def asked_by(user: User) -> QuerySet[User]:
    return _with_request(user, as_low=State.ASKED_BY_LOW, as_high=State.ASKED_BY_HIGH)


def blocked_by(user: User) -> QuerySet[User]:
    return _by_name(User.objects.filter(blocked_by__user=user, is_active=True))


def unknown_blockers(user: User) -> QuerySet[User]:
    """Those who blocked the user, and are not on the user's own list of blocks."""
    return User.objects.filter(blocks__blocked=user).exclude(blocked_by__user=user)


def people_to_act_on(user: User) -> QuerySet[User]:
    """Those the user can see, and those they blocked. A blocker looks like nobody at all."""
    return people_visible_to(user) | User.objects.filter(pk__in=user.blocks.values("blocked"))


def is_suggestible(user: User) -> bool:
    return not OptOut.objects.filter(user=user).exists()


def _with_request(user: User, as_low: State, as_high: State) -> QuerySet[User]:
    higher = Friendship.objects.filter(low=user, state=as_low).values("high")
    lower = Friendship.objects.filter(high=user, state=as_high).values("low")
    return _by_name(User.objects.filter(Q(pk__in=higher) | Q(pk__in=lower), is_active=True))


def _by_name(people: QuerySet[User]) -> QuerySet[User]:
    return people.order_by(Lower("username"), "pk")
