"""Who is never suggested. The job leaves them out, and serving does so again."""

from typing import Any

from django.db.models import Q, QuerySet

from blogrec.accounts.models import User
from blogrec.friends.models import Block, Friendship
from recommend.friends.models import Dismissal

# Rows, the field of someone who gets suggestions, and the field of whom they must not get.
Bar = tuple[QuerySet[Any], str, str]


def bars() -> list[Bar]:
    """Every reason but friendship to keep one person from another."""
    requests, blocks = Friendship.objects.pending(), Block.objects.all()
    return [
        *[(requests, "low", "high"), (requests, "high", "low")],
        *[(blocks, "user", "blocked"), (blocks, "blocked", "user")],
        (Dismissal.objects.all(), "user", "person"),
    ]


def suggestible() -> QuerySet[User]:
    return User.objects.filter(is_active=True, opt_out__isnull=True)


def suggestible_to(user: User) -> QuerySet[User]:
    friendships = Friendship.objects.accepted()
    rule = ~Q(pk=user.pk)
    for rows, own, other in [*bars(), (friendships, "low", "high"), (friendships, "high", "low")]:
        rule &= ~Q(pk__in=rows.filter(**{own: user}).values(other))
    return suggestible().filter(rule)
