"""What `serving.friends_of_friends` gives, for all users from one reading of the graph."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

from blogrec.accounts.models import User
from recommend.friends.exclusions import bars, suggestible
from recommend.friends.export import active_friendships, id_pairs
from recommend.friends.models import PeopleList
from recommend.friends.serving import live_lists


def everyones_suggestions(top: int) -> Iterator[tuple[str, str, int]]:
    """A user's name, a suggestion's name, and how many friends they share."""
    friends: dict[int, set[int]] = defaultdict(set)
    for one, other in zip(*active_friendships().T.tolist(), strict=True):
        friends[one].add(other)
        friends[other].add(one)
    barred = {(user, other) for bar in bars() for user, other in id_pairs(*bar).tolist()}
    names = dict(User.objects.filter(is_active=True).values_list("pk", "username"))
    allowed = set(suggestible().values_list("pk", flat=True)) & names.keys()

    def rows(user: int, candidates: tuple[int, ...]) -> Iterator[tuple[str, str, int]]:
        own = friends[user]
        for other in candidates:
            is_free = other in allowed and other not in own and (user, other) not in barred
            if is_free and (common := len(own & friends[other])):
                yield names[user], names[other], common

    for user, packed in live_lists().order_by("user_id").values_list("user_id", "packed"):
        if user in names:
            yield from islice(rows(user, PeopleList.unpack(packed)), top)
