"""Conditions for any queryset that names a person.

`person` is the path to that person: "author", "post__author", or "pk" for users themselves.
"""

from typing import Any

from django.db.models import Q, QuerySet, Value

from blogrec.accounts.models import User, Viewer, is_moderator
from blogrec.core.compiled import compiled
from blogrec.friends.models import Block, Friendship


def is_friend_of(viewer: Viewer, person: str = "pk") -> Q:
    if not viewer.is_authenticated:
        return Q(pk__in=[])
    friendships, lookup = Friendship.objects.accepted(), f"{person}__in"
    higher = friendships.filter(low=viewer).values("high")
    lower = friendships.filter(high=viewer).values("low")
    return Q((lookup, higher)) | Q((lookup, lower))


def not_blocked(viewer: Viewer, person: str = "pk") -> Q:
    """Neither has blocked the other. Rows that name nobody pass."""
    if not viewer.is_authenticated:
        return Q()
    lookup = f"{person}__in"
    blocked = Block.objects.filter(user=viewer).values("blocked")
    blockers = Block.objects.filter(blocked=viewer).values("user")
    return ~Q((lookup, blocked)) & ~Q((lookup, blockers))


def not_hidden(viewer: Viewer, person: str = "pk") -> Q:
    """For reading. A block hides nothing from moderators, who answer for the whole site."""
    return Q() if is_moderator(viewer) else not_blocked(viewer, person)


def people_visible_to(viewer: Viewer) -> QuerySet[User]:
    return User.objects.filter(not_hidden(viewer), is_active=True)


def people_in_reach_of(viewer: Viewer) -> QuerySet[User]:
    """For asking and following, which a block stops for moderators too."""
    return User.objects.filter(not_blocked(viewer), is_active=True)


def ties_of(user: User) -> tuple[frozenset[int], frozenset[int]]:
    """All that the rules above read of a user: who is blocked, either way, and who is a friend."""
    ties = _ties(user.pk)
    blocked = frozenset(person for person, is_friend in ties if not is_friend)
    return blocked, frozenset(person for person, is_friend in ties if is_friend)


@compiled
def _ties(user: int) -> QuerySet[Any, Any]:
    blocks, friendships = Block.objects.order_by(), Friendship.objects.accepted().order_by()
    ties: list[QuerySet[Any, Any]] = [
        blocks.filter(user=user).values_list("blocked", Value(0)),
        blocks.filter(blocked=user).values_list("user", Value(0)),
        friendships.filter(low=user).values_list("high", Value(1)),
        friendships.filter(high=user).values_list("low", Value(1)),
    ]
    return ties[0].union(*ties[1:], all=True)
