"""What ranking needs of a reader beside their history, in one query."""

from typing import Any, NamedTuple

from django.db.models import Exists, QuerySet

from blogrec.accounts.models import User
from blogrec.behavior.readers import Reader
from blogrec.core.compiled import compiled
from recommend.models import RemovedInterest, ShownPosts
from recommend.shown import setbacks_in

_SHOWN = ("time", "earlier", "visit")


class Standing(NamedTuple):
    setbacks: dict[int, int]
    has_removed_interests: bool


def standing_of(reader: Reader) -> Standing:
    key = reader.key if reader.is_personalized else None
    rows = _of_account(key) if isinstance(key, int) else _of_guest(key) if key else []
    for time, earlier, visit, *has_removed in rows:
        return Standing(setbacks_in(time, earlier, visit) if time else {}, any(has_removed))
    return Standing({}, False)


@compiled
def _of_account(user: int) -> QuerySet[User, Any]:
    has_removed = Exists(RemovedInterest.objects.filter(user=user))
    shown = [f"shown_posts__{name}" for name in _SHOWN]
    return User.objects.filter(pk=user).values_list(*shown, has_removed)


@compiled
def _of_guest(guest: str) -> QuerySet[ShownPosts, Any]:
    return ShownPosts.objects.filter(reader=guest).values_list(*_SHOWN)
