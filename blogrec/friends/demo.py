"""Generated friendships: mostly within a circle of like-minded readers, and a few across."""

import random
from itertools import combinations

from blogrec.accounts.models import User
from blogrec.friends import actions
from blogrec.friends.models import Friendship

_CIRCLES = 6


def add_content() -> None:
    chance = random.Random(0)
    people = User.objects.filter(username__startswith="demo-", is_staff=False).order_by("username")
    guide, *readers = people.filter(username__startswith="demo-reader")
    authors = list(people.exclude(username__startswith="demo-reader"))
    # The demo gives reader number n the topic n % 6.
    pairs = [
        (one, other)
        for (place, one), (other_place, other) in combinations(enumerate(readers), 2)
        if chance.random() < (0.35 if (place - other_place) % _CIRCLES == 0 else 0.01)
    ]
    pairs += [(author, reader) for author in authors for reader in chance.sample(readers, 3)]
    circle = readers[_CIRCLES - 1 :: _CIRCLES]
    programmers = [author for author in authors if "programming" in author.username]
    pairs += [(guide, friend) for friend in [*circle[:4], *programmers]]
    ids = sorted({(min(one.pk, other.pk), max(one.pk, other.pk)) for one, other in pairs})
    rows = [Friendship(low_id=low, high_id=high) for low, high in ids]
    Friendship.objects.bulk_create(rows, ignore_conflicts=True)

    for recipient in (readers[0], circle[4]):
        actions.send_request(guide, recipient)
    actions.accept_request(circle[4], guide)
    for sender in circle[5:7]:
        actions.send_request(sender, guide)
    actions.block(guide, readers[-1])
    actions.set_suggestible(circle[7], False)
