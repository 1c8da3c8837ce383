"""Conditions for any queryset that names a person. They add subqueries, never queries.

`person` is the path to that person: "author", "post__author", or "pk" for users themselves.
"""

from django.db.models import Q, QuerySet

from blogrec.accounts.models import User, Viewer, is_moderator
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
