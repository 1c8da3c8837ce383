"""Reads, likes and favorites. Each is safe to repeat, and keeps the post's counters exact."""

from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from typing import Any

from crawlerdetect import CrawlerDetect
from django.contrib.auth.models import AnonymousUser
from django.contrib.sessions.backends.base import SessionBase
from django.core.exceptions import PermissionDenied
from django.db import IntegrityError, transaction
from django.db.models import F, QuerySet
from django.dispatch import Signal
from django.utils import timezone

from blogrec.accounts.models import User
from blogrec.behavior.models import COUNTER_OF, Event, GuestEvent, Kind
from blogrec.behavior.queries import acts_on
from blogrec.behavior.readers import GUEST_SESSION_KEY, Reader
from blogrec.blog.heat import HEAT, HEAT_AFTER_A_READ
from blogrec.blog.models import Post
from blogrec.core.bulk import batches, with_breaks
from blogrec.core.compiled import compiled
from blogrec.core.disk import if_there_is_room
from blogrec.core.goals import Goal, reach
from blogrec.notifications.actions import notify, withdraw
from blogrec.notifications.models import Notification

# Guests cost nothing to make up, so only so many from one address count for a post.
GUESTS_AN_ADDRESS = 5
_POSTS_AT_ONCE = 500
# Sent with the `guest` and the `user`, at every kind of sign-in.
guest_signing_in = Signal()


def record_read(reader: Reader, post: Post, user_agent: str = "") -> None:
    if (post.pk, Kind.VIEW) not in acts_on(reader, [post.pk]):
        record_first_read(reader, post, user_agent)


@if_there_is_room
def record_first_read(reader: Reader, post: Post, user_agent: str = "") -> None:
    """For a reader who had no view of the post a moment ago. Few statements, as it is frequent."""
    is_bot = not reader.viewer.is_authenticated and _is_crawler(user_agent[:500])
    is_own = reader.viewer.is_authenticated and reader.viewer.pk == post.author_id
    if is_bot or is_own or not post.is_live:
        return
    # Fails if another request recorded the same read first, or deleted the post.
    with suppress(IntegrityError):
        with transaction.atomic():
            # This also locks the post.
            _count_read(post.pk)
            if not (is_counted := _store_event(reader, post, Kind.VIEW)):
                _count([post.pk], Kind.VIEW, -1)
        post.reader_count += is_counted


@if_there_is_room
def record_finish(reader: Reader, post: Post) -> None:
    """Only a post that the reader opened can be read to its end. Only suggestions use it."""
    if reader.is_personalized:
        reader.events().filter(post=post, kind=Kind.VIEW, finished=False).update(finished=True)


def _store_event(reader: Reader, post: Post, kind: Kind) -> bool:
    """With the post locked. Says whether the event counts."""
    event = reader.new_event(post.pk, kind, int(timezone.now().timestamp()))
    if isinstance(event, GuestEvent) and event.source:
        event.is_counted = len(_counted_from(event.source)) < GUESTS_AN_ADDRESS
        # So that a flood does not lengthen that lookup.
        event.source = event.source if event.is_counted else ""
    event.save()
    return event.is_counted


@compiled
def _counted_from(source: str) -> QuerySet[GuestEvent, Any]:
    return GuestEvent.objects.filter(source=source).values_list("pk")


@compiled
def _count_read(post_id: int) -> int:
    # Heat is set first, so that it sees the old count on every database.
    post = Post.objects.filter(pk=post_id)
    return post.update(heat=HEAT_AFTER_A_READ, reader_count=F("reader_count") + 1)


def set_like(reader: Reader, post: Post, liked: bool) -> None:
    (add_event if liked else remove_event)(reader, post, Kind.LIKE)


def set_favorite(reader: Reader, post: Post, favorited: bool) -> None:
    if not reader.viewer.is_authenticated:
        raise PermissionDenied
    (add_event if favorited else remove_event)(reader, post, Kind.FAVORITE)


def add_event(reader: Reader, post: Post, kind: Kind) -> None:
    existing = reader.events().filter(post=post, kind=kind)
    # Checked before the lock too, so that rereading a post writes nothing.
    if existing.exists():
        return
    with transaction.atomic():
        if lock_posts([post.pk]) and not existing.exists():
            if _store_event(reader, post, kind):
                _count([post.pk], kind, +1)
                if kind == Kind.LIKE:
                    reach(Goal.like)
            if kind == Kind.LIKE and reader.viewer.is_authenticated:
                notify(post.author_id, reader.viewer.pk, Notification.Kind.LIKE, post_id=post.pk)
    _refresh_counter(post, kind)


def remove_event(reader: Reader, post: Post, kind: Kind) -> None:
    with transaction.atomic():
        if lock_posts([post.pk]) and (
            event := reader.events().filter(post=post, kind=kind).first()
        ):
            delete_event(event)
            if kind == Kind.LIKE and reader.viewer.is_authenticated:
                withdraw(post.author_id, reader.viewer.pk, Notification.Kind.LIKE, post_id=post.pk)
    _refresh_counter(post, kind)


def delete_event(event: Event | GuestEvent) -> None:
    """Take back an event on its reader's behalf."""
    with transaction.atomic():
        stored = type(event).objects.filter(pk=event.pk)
        if lock_posts([event.post_id]) and stored.delete()[0] and event.is_counted:
            _count([event.post_id], Kind(event.kind), -1)


def adopt_guest_events(session: SessionBase, user: User) -> None:
    """Move what the session's guest did to their account, counting each thing once."""
    guest_signing_in.send(None, guest=Reader(AnonymousUser(), session), user=user)
    if not (guest := session.pop(GUEST_SESSION_KEY, None)):
        return
    guest_events = GuestEvent.objects.filter(guest=guest)
    for post_ids in batches(sorted(set(guest_events.values_list("post_id", flat=True)))):
        with transaction.atomic():
            lock_posts(post_ids)
            moving = guest_events.filter(post__in=post_ids)
            own = set(user.event_set.filter(post__in=post_ids).values_list("post_id", "kind"))
            # Authors are not their own readers.
            written = user.posts.filter(pk__in=post_ids).values_list("pk", flat=True)
            own |= {(post_id, Kind.VIEW) for post_id in written}
            rows = list(moving)
            new = [row for row in rows if (row.post_id, row.kind) not in own]
            Event.objects.bulk_create(
                Event(user=user, post_id=row.post_id, kind=row.kind, time=row.time) for row in new
            )
            finished = [row.post_id for row in rows if row.finished and user.is_personalized]
            user.event_set.filter(post__in=finished, kind=Kind.VIEW).update(finished=True)
            twice = [row for row in rows if (row.post_id, row.kind) in own and row.is_counted]
            not_yet = [row for row in new if not row.is_counted]
            for kind in Kind:
                for events, change in ((twice, -1), (not_yet, +1)):
                    _count([row.post_id for row in events if row.kind == kind], kind, change)
            moving.delete()


def withdraw_events(user: User) -> None:
    """Take a departing user out of every count, in short transactions."""
    touched = sorted(set(user.event_set.values_list("post_id", flat=True)))
    for post_ids in with_breaks(batches(touched, _POSTS_AT_ONCE)):
        with transaction.atomic():
            lock_posts(post_ids)
            events = user.event_set.filter(post__in=post_ids)
            rows = list(events.values_list("post_id", "kind"))
            for kind in Kind:
                _count([post_id for post_id, done in rows if done == kind], kind, -1)
            events.delete()
    told = Notification.objects.filter(actor=user, kind=Notification.Kind.LIKE)
    for ids in with_breaks(batches(list(told.values_list("pk", flat=True)))):
        Notification.objects.filter(pk__in=ids).delete()


@lru_cache(maxsize=4096)
def _is_crawler(user_agent: str) -> bool:
    return bool(user_agent and CrawlerDetect().isCrawler(user_agent))


def lock_posts(post_ids: Iterable[int]) -> list[int]:
    """Lock posts before touching their events; the other order deadlocks on MySQL."""
    posts = Post.objects.select_for_update().filter(pk__in=post_ids).order_by("pk")
    return list(posts.values_list("pk", flat=True))


def _count(post_ids: list[int], kind: Kind, change: int) -> None:
    posts = Post.objects.filter(pk__in=post_ids)
    posts.update(**{COUNTER_OF[kind]: F(COUNTER_OF[kind]) + change})
    # A second statement: databases disagree on whether SET sees earlier assignments.
    posts.update(heat=HEAT)


def _refresh_counter(post: Post, kind: Kind) -> None:
    stored = Post.objects.filter(pk=post.pk).values_list(COUNTER_OF[kind], flat=True).first()
    setattr(post, COUNTER_OF[kind], stored or 0)
