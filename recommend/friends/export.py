"""The friend graph as blocks, and the stage to run on them."""

import math
from collections.abc import Iterator
from itertools import chain
from typing import Any

import numpy as np
from django.conf import settings
from django.db.models import F, Max, Min, QuerySet

from blogrec.accounts.models import User
from blogrec.core.bulk import fetch_rows
from blogrec.core.registry import Plan, Stage, Workspace
from blogrec.friends.models import Friendship, OptOut
from hadoop.blocks import Block, write_blocks
from hadoop.kernels.friends import Link
from recommend.friends.exclusions import bars

LINKS_PER_BLOCK = 500_000
FRIENDSHIPS_PER_PARTITION = 4_000_000
# Lists are as long as this many places in all allow, within the two bounds.
_PLACES, _SHORTEST_LIST, _LONGEST_LIST = 3_000_000, 30, 1000
_ROWS_AT_ONCE = 250_000


def plan_common_friends(workspace: Workspace) -> Plan:
    friendships = active_friendships()
    if not len(friendships):
        return Plan([], 0)
    size = int(friendships.max()) + 1
    rows = [
        _packed(friendships, Link.FRIEND, size),
        _packed(friendships[:, ::-1], Link.FRIEND, size),
        *(_packed(id_pairs(*bar), Link.BARRED, size) for bar in bars()),
        _packed(id_pairs(OptOut.objects.all(), "user", "user"), Link.HIDDEN, size),
    ]
    links = workspace.input / "links"
    write_blocks(links, _blocks(np.sort(np.concatenate(rows))))
    people = np.count_nonzero(np.bincount(friendships.ravel()))
    top = min(max(_PLACES // int(people), _SHORTEST_LIST), _LONGEST_LIST)
    stage = Stage(
        "people",
        "hadoop.common_friends:CommonFriends",
        [links],
        {"size": size, "top": top, "cap": settings.FRIENDS_CAP},
        partitions=math.ceil(len(friendships) / FRIENDSHIPS_PER_PARTITION),
    )
    return Plan([stage], len(friendships), {"list_length": top})


def active_friendships() -> np.ndarray:
    """A row of two ids for each friendship between active people."""
    pairs = id_pairs(Friendship.objects.accepted(), "low", "high")
    inactive = list(User.objects.filter(is_active=False).values_list("pk", flat=True))
    return pairs[~np.isin(pairs, inactive).any(axis=1)] if inactive else pairs


def id_pairs(rows: QuerySet[Any], first: str, second: str) -> np.ndarray:
    # One number a row: the driver's cost is per value.
    numbers = rows.values_list(F(f"{first}_id") * 2**32 + F(f"{second}_id"))
    found = [np.zeros(0, np.int64)]
    ids = rows.model.objects.aggregate(first=Min("pk"), last=Max("pk"))
    for start in range(ids["first"] or 0, (ids["last"] or -1) + 1, _ROWS_AT_ONCE):
        part = fetch_rows(numbers.filter(pk__gte=start, pk__lt=start + _ROWS_AT_ONCE))
        found.append(np.fromiter(chain.from_iterable(part), np.int64, len(part)))
    return np.column_stack(np.divmod(np.concatenate(found), 2**32))


def _packed(pairs: np.ndarray, link: Link, size: int) -> np.ndarray:
    """Numbers that sort by user. People from `size` up have no friends, so they can't matter."""
    user, other = pairs[(pairs < size).all(axis=1)].T
    return user << 32 | other << 2 | link.value


def _blocks(packed: np.ndarray) -> Iterator[Block]:
    """Whole users, in order of id."""
    users = packed >> 32
    starts = np.unique(np.searchsorted(users, users[::LINKS_PER_BLOCK]))
    for part in np.split(packed, starts[1:]):
        yield {
            "user": (part >> 32).astype(np.int32),
            "other": (part >> 2 & 2**30 - 1).astype(np.int32),
            "link": (part & 3).astype(np.int8),
        }
