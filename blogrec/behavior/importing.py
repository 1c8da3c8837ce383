"""Storing imported events: all of them or none."""

from collections import Counter
from collections.abc import Iterable

import polars as pl
from django.db import connection, transaction

from blogrec.accounts.importing import ids_of_users
from blogrec.behavior.actions import lock_posts
from blogrec.behavior.models import COUNTER_OF, Event, Kind
from blogrec.blog.heat import HEAT
from blogrec.blog.importing import create_empty_posts, reload_lists_on_commit
from blogrec.blog.models import Post
from blogrec.core.bulk import batches, fetch_rows, insert_rows, values_by_key
from blogrec.core.progress import progress
from blogrec.core.tables import refuse

CREATING_HINT = " Import the posts first, or pass --create-posts."
_IDENTITY = ["user", "post", "kind"]
_COLUMNS = [*_IDENTITY, "time"]


def store_events(events: pl.DataFrame, *, create_posts: bool = False) -> Counter[str]:
    """Store what `read_events` gives, and count new `events`, `users` and `posts`.

    A reader's repeats of one event are kept as the earliest.
    """
    if events.is_empty():
        return Counter()
    with transaction.atomic():
        posts, new_post_count = _post_ids(events, create_posts)
        users, new_users = ids_of_users(_names(events["user"]))
        for post_ids in batches(sorted(posts.values())):
            lock_posts(post_ids)
        events = events.with_columns(_as_ids("user", users), _as_ids("post", posts))
        finished = events.filter("finished").select(_IDENTITY).unique()
        events = (
            events.select(_COLUMNS)
            .sort(_COLUMNS, nulls_last=True)
            .filter(pl.any_horizontal(pl.col(_IDENTITY).diff().fill_null(1) != 0))
        )
        stored = _stored_events(pk for name, pk in users.items() if name not in new_users)
        _backdate(events.join(stored, on=_IDENTITY, suffix="_stored"))
        new = events.join(stored, on=_IDENTITY, how="anti", maintain_order="left")
        with progress(None, "Storing", total=len(new), unit="event", unit_scale=True) as bar:
            for part in new.iter_slices(50_000):
                insert_rows(Event, _COLUMNS, part.rows())
                bar.update(len(part))
        _mark_finished(finished)
        _add_to_counters(new)
        if len(new):
            reload_lists_on_commit()
    return Counter(events=len(new), users=len(new_users), posts=new_post_count)


def _names(column: pl.Series) -> list[str]:
    return column.unique(maintain_order=True).to_list()


def _as_ids(column: str, ids: dict[str, int]) -> pl.Expr:
    return pl.col(column).cast(pl.String).replace_strict(ids, return_dtype=pl.Int64)


def _post_ids(events: pl.DataFrame, create: bool) -> tuple[dict[str, int], int]:
    keys = _names(events["post"])
    ids = values_by_key(Post.objects.all(), "key", keys)
    if not (missing := [key for key in keys if key not in ids]):
        return ids, 0
    if not create:
        refuse(
            events.filter(pl.col("post") == missing[0]),
            "there is no post {post!r}." + CREATING_HINT,
        )
    create_empty_posts(missing)
    return ids | values_by_key(Post.objects.all(), "key", missing), len(missing)


def _stored_events(user_ids: Iterable[int]) -> pl.DataFrame:
    schema = pl.Schema(dict.fromkeys([*_COLUMNS, "id"], pl.Int64))
    rows = Event.objects.values_list(*schema)
    found = (
        pl.DataFrame(list(fetch_rows(rows.filter(user__in=batch))), schema, orient="row")
        for batch in batches(user_ids)
    )
    return pl.concat([pl.DataFrame(schema=schema), *found]).cast({"kind": pl.Int8})


def _backdate(repeats: pl.DataFrame) -> None:
    earlier = repeats.filter(pl.col("time") < pl.col("time_stored").fill_null(2**62))
    with connection.cursor() as cursor:
        cursor.executemany(
            f"UPDATE {Event._meta.db_table} SET time = %s WHERE id = %s",
            earlier.select("time", "id").rows(),
        )


def _mark_finished(views: pl.DataFrame) -> None:
    with connection.cursor() as cursor:
        cursor.executemany(
            f"UPDATE {Event._meta.db_table} SET finished = 1"
            " WHERE user_id = %s AND post_id = %s AND kind = %s",
            views.sort(_IDENTITY).rows(),
        )


def _add_to_counters(events: pl.DataFrame) -> None:
    gains = events.group_by("post").agg(
        (pl.col("kind") == kind.value).sum().alias(COUNTER_OF[kind]) for kind in Kind
    )
    additions = ", ".join(f"{name} = {name} + %s" for name in COUNTER_OF.values())
    with connection.cursor() as cursor:
        cursor.executemany(
            f"UPDATE {Post._meta.db_table} SET {additions} WHERE id = %s",
            gains.sort("post").select(*COUNTER_OF.values(), "post").rows(),
        )
    for post_ids in batches(gains["post"].sort()):
        Post.objects.filter(pk__in=post_ids).update(heat=HEAT)
