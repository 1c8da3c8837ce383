"""The job says whom to suggest and in what order. All else is read as it is now."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest

from django.db.models import QuerySet, TextChoices
from django.utils.translation import gettext_lazy as _

from blogrec.accounts.models import User
from blogrec.core.bulk import batches
from blogrec.core.models import JobState
from blogrec.friends.queries import NAMES_SHOWN, common_friend_ids
from blogrec.friends.rules import people_visible_to
from recommend.friends.exclusions import suggestible_to
from recommend.friends.models import PeopleList
from recommend.friends.taste import kindred_people

LIST_LENGTH = 60
# A list shorter than this is filled up with people of similar taste.
FILLED_LENGTH = 12
_CANDIDATES_AT_ONCE = 80
_KINDRED_CONSIDERED = 400


class Reason(TextChoices):
    COMMON_FRIENDS = "common_friends", _("Friends in common")
    SIMILAR_READER = "similar_reader", _("Similar taste: likes what you like")
    SIMILAR_AUTHOR = "similar_author", _("Similar taste: writes what you like")


@dataclass(frozen=True)
class SuggestedPerson:
    person: User
    reason: Reason
    common_count: int
    # A few of them.
    common_friends: Sequence[User]


def live_lists() -> QuerySet[PeopleList]:
    live = JobState.objects.filter(name="friends").values("live_run")
    return PeopleList.objects.filter(run_id__in=live)


def dismissed_by(user: User) -> QuerySet[User]:
    """The last dismissed first."""
    return people_visible_to(user).filter(dismissed_by__user=user).order_by("-dismissed_by__id")


def friends_of_friends(user: User, top: int) -> list[tuple[User, list[int]]]:
    """The best people who share friends with the user, each with those friends' ids."""
    packed = live_lists().filter(user_id=user.pk).values_list("packed", flat=True).first()
    found: list[tuple[User, list[int]]] = []
    for ids in batches(PeopleList.unpack(packed or b""), _CANDIDATES_AT_ONCE):
        people = suggestible_to(user).in_bulk(ids)
        common = common_friend_ids(user, list(people))
        found += [(people[pk], common[pk]) for pk in ids if pk in common]
        if len(found) >= top:
            break
    return found[:top]


def people_for(user: User) -> list[SuggestedPerson]:
    found = [
        (person, Reason.COMMON_FRIENDS, common)
        for person, common in friends_of_friends(user, LIST_LENGTH)
    ]
    if user.is_personalized and (room := FILLED_LENGTH - len(found)) > 0:
        found += _of_similar_taste(user, {person for person, *_rest in found}, room)
    named = User.objects.in_bulk({pk for *_rest, common in found for pk in common[:NAMES_SHOWN]})
    return [
        SuggestedPerson(
            person, reason, len(common), [named[pk] for pk in common[:NAMES_SHOWN] if pk in named]
        )
        for person, reason, common in found
    ]


def _of_similar_taste(
    user: User, taken: set[User], room: int
) -> list[tuple[User, Reason, list[int]]]:
    """Authors and readers by turns."""
    authors, readers = (ids[:_KINDRED_CONSIDERED] for ids in kindred_people(user))
    allowed = suggestible_to(user).filter(pk__in={*authors, *readers})
    free = set(allowed.values_list("pk", flat=True)) - {person.pk for person in taken}
    by_turns = dict.fromkeys(chain.from_iterable(zip_longest(authors, readers)))
    ids = [pk for pk in by_turns if pk in free][:room]
    people, common = User.objects.in_bulk(ids), common_friend_ids(user, ids)
    reasons = dict.fromkeys(authors, Reason.SIMILAR_AUTHOR)
    return [
        (people[pk], reasons.get(pk, Reason.SIMILAR_READER), common.get(pk, []))
        for pk in ids
        if pk in people
    ]
