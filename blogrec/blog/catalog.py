"""Every listed post as a row of numbers, in each process's memory.

SQL counts and skips rows one by one; with this, any page of any list costs the same. It only
proposes posts: whatever shows one checks it against `visible_to` again.
"""

import threading
import time
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from functools import cached_property
from typing import Any

import numpy as np
from django.db import connection
from django.db.models import Case, Q, QuerySet, When
from django.db.models.functions import Coalesce
from django.utils import timezone

from blogrec.blog.models import Post
from blogrec.blog.pulse import Pulse
from blogrec.core.languages import Language

# Reading everything again picks up heat, and changes made behind the site's back.
RELOAD_SECONDS = 600
# How long before its commit a change may have been stamped.
_LATE_COMMIT = timedelta(seconds=60)
_EPOCH = datetime(1970, 1, 1)  # noqa: DTZ001 (drivers give UTC without a zone)
_ROWS_AT_ONCE = 10_000

# 0 stands for no author, category or translation, and a time of minus infinity for no date.
POST = np.dtype(
    [
        *[("id", "i8"), ("author", "i8"), ("category", "i8"), ("group", "i8")],
        *[("is_public", "?"), ("is_chinese", "?"), ("heat", "f8"), ("time", "f8")],
    ]
)
LINK = np.dtype([("post", "i8"), ("tag", "i8")])


@dataclass(frozen=True, eq=False)
class Catalog:
    # Newest first, scheduled and friends-only posts included.
    posts: np.ndarray
    links: np.ndarray
    pulse: Pulse
    read_at: datetime
    loaded_at: float = field(default_factory=time.monotonic)

    @cached_property
    def friends_only_authors(self) -> frozenset[int]:
        return frozenset(self.posts["author"][~self.posts["is_public"]].tolist())

    def scheduled_count(self) -> int:
        """How many of the first posts are still to come."""
        times, now = self.posts["time"], timezone.now().timestamp()
        return int((times > now).sum()) if len(times) and times[0] > now else 0


_lock = threading.Lock()
_current: Catalog | None = None


def current(pulse: Pulse) -> Catalog:
    """A catalog that is at least as new as the pulse."""
    global _current
    known = _current
    is_up_to_date = known is not None and known.pulse == pulse
    if known and is_up_to_date and not _is_old(known):
        return known
    # While one thread reloads a catalog that is merely old, the others go on using it.
    if not _lock.acquire(blocking=not is_up_to_date) and known:
        return known
    try:
        known = _current
        if known is None or known.pulse.site.edition != pulse.site.edition or _is_old(known):
            known = _load(pulse)
        elif known.pulse != pulse:
            known = _caught_up(known, pulse)
        _current = known
        return known
    finally:
        _lock.release()


def _is_old(catalog: Catalog) -> bool:
    return time.monotonic() - catalog.loaded_at > RELOAD_SECONDS


def _load(pulse: Pulse) -> Catalog:
    now = timezone.now()
    posts, links = _posts(Post.objects.all()), _links(Post.tags.through.objects.all())
    return Catalog(_newest_first(posts), links, pulse, now)


def _caught_up(old: Catalog, pulse: Pulse) -> Catalog:
    now = timezone.now()
    since = min(old.read_at, now) - _LATE_COMMIT
    recent = Post.objects.filter(updated_at__gte=since).values_list("pk")
    added = Post.objects.filter(pk__gt=old.pulse.last_id or 0).values_list("pk")
    ids = [post_id for (post_id,) in recent.union(added)]
    if not ids:
        return replace(old, pulse=pulse, read_at=now)
    if len(ids) > _ROWS_AT_ONCE:
        return _load(pulse)
    posts = [old.posts[~np.isin(old.posts["id"], ids)], _posts(Post.objects.filter(pk__in=ids))]
    links = [
        old.links[~np.isin(old.links["post"], ids)],
        _links(Post.tags.through.objects.filter(post__in=ids)),
    ]
    merged = _newest_first(np.concatenate(posts))
    return replace(old, posts=merged, links=np.concatenate(links), pulse=pulse, read_at=now)


def _posts(posts: QuerySet[Post]) -> np.ndarray:
    listed = posts.filter(
        Q(author__is_active=True) | Q(author__isnull=True),
        status__in=[Post.Status.PUBLISHED, Post.Status.FRIENDS],
        is_page=False,
    )
    is_public = Case(When(status=Post.Status.PUBLISHED, then=1), default=0)
    is_chinese = Case(When(language=Language.CHINESE, then=1), default=0)
    nullable = ("author", "category", "translation_group")
    owners = [Coalesce(name, 0, output_field=Post._meta.pk) for name in nullable]
    rows = _rows(listed.values_list("id", *owners, is_public, is_chinese, "heat", "published_at"))
    return np.fromiter(((*row[:-1], _seconds(row[-1])) for row in rows), POST)


def _links(links: QuerySet[Any]) -> np.ndarray:
    return np.fromiter(_rows(links.values_list("post", "tag")), LINK)


def _rows(rows: QuerySet[Any, Any]) -> Any:
    """Straight from the driver, which is three times as fast as through the ORM."""
    with connection.cursor() as cursor:
        cursor.execute(*rows.query.sql_with_params())
        while batch := cursor.fetchmany(_ROWS_AT_ONCE):
            yield from batch


def _seconds(utc_time: datetime | None) -> float:
    return (utc_time - _EPOCH).total_seconds() if utc_time else -np.inf


def _newest_first(posts: np.ndarray) -> np.ndarray:
    return posts[np.lexsort((-posts["id"], -posts["time"]))]
