"""Storing imported friendships: all of them or none."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import polars as pl
from django.db import transaction
from django.utils import timezone

from blogrec.accounts.importing import ids_of_users
from blogrec.core.bulk import batches, fetch_rows, insert_rows
from blogrec.core.progress import progress
from blogrec.friends.models import Block, Friendship
from blogrec.notifications.actions import withdraw
from blogrec.notifications.models import Notification

_PAIR = ["low", "high"]


@transaction.atomic
def store_friends(pairs: pl.DataFrame) -> Counter[str]:
    """Store columns `user` and `friend`; count new `friendships` and `users`, and `blocked` pairs.

    A request between a pair counts as accepted. A block stands, and its pair is left out.
    """
    if pairs.is_empty():
        return Counter()
    names = pl.concat([pairs["user"], pairs["friend"].drop_nulls()]).unique(maintain_order=True)
    users, new_users = ids_of_users(names.to_list())
    ids = pl.col("user", "friend").replace_strict(users, return_dtype=pl.Int64)
    named = _in_order(pairs.drop_nulls("friend").select(ids)).unique().sort(_PAIR)
    blocks = _in_order(_frame(Block.objects.values_list("user", "blocked"), _PAIR))
    wanted = named.join(blocks, on=_PAIR, how="anti", maintain_order="left")
    stored = _stored(pk for name, pk in users.items() if name not in new_users)
    requests = stored.filter(pl.col("state") != Friendship.State.ACCEPTED.value)
    accepted = wanted.join(requests, on=_PAIR, how="semi")
    for low, high in accepted.iter_rows():
        _settle_request(low, high)
    new = wanted.join(stored, on=_PAIR, how="anti", maintain_order="left")
    with progress(None, "Storing", total=len(new), unit="friendship", unit_scale=True) as bar:
        for part in new.iter_slices(50_000):
            insert_rows(Friendship, _PAIR, part.rows())
            bar.update(len(part))
    return Counter(
        friendships=len(new) + len(accepted), users=len(new_users), blocked=len(named) - len(wanted)
    )


def _in_order(pairs: pl.DataFrame) -> pl.DataFrame:
    return pairs.select(low=pl.min_horizontal(pl.all()), high=pl.max_horizontal(pl.all()))


def _frame(rows: Iterable[Sequence[Any]], columns: list[str]) -> pl.DataFrame:
    return pl.DataFrame(list(rows), dict.fromkeys(columns, pl.Int64), orient="row")


def _stored(user_ids: Iterable[int]) -> pl.DataFrame:
    columns = [*_PAIR, "state"]
    rows = Friendship.objects.values_list(*columns)
    found = (_frame(fetch_rows(rows.filter(low__in=ids)), columns) for ids in batches(user_ids))
    return pl.concat([_frame([], columns), *found])


def _settle_request(low: int, high: int) -> None:
    request = Friendship.objects.filter(low=low, high=high)
    request.update(state=Friendship.State.ACCEPTED, since=timezone.now())
    withdraw(low, high, Notification.Kind.FRIEND_REQUEST)
    withdraw(high, low, Notification.Kind.FRIEND_REQUEST)
