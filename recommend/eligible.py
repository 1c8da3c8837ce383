"""What may be suggested to a reader: visible, and not their own, touched or dismissed.

To touch or dismiss a post does the same for its translation.
"""

from collections.abc import Collection
from datetime import datetime
from typing import Any

from django.db.models import Case, Exists, OuterRef, Q, QuerySet, When
from django.utils import timezone

from blogrec.accounts.models import Viewer
from blogrec.behavior.models import Event, GuestEvent
from blogrec.behavior.readers import GUEST_SESSION_KEY, Reader
from blogrec.blog.models import Post, PostQuerySet
from blogrec.core.compiled import compiled, padded
from hadoop.ranking.offer import Origin
from recommend.models import Dismissal

_WANTED = {"id", "slug", "title", "language", "author_id"}
_WANTED |= {"reader_count", "like_count", "favorite_count", "freshness"}
# In the model's order, as `from_db` needs.
_HEADLINE = [field.attname for field in Post._meta.concrete_fields if field.attname in _WANTED]


def eligible_posts(reader: Reader) -> PostQuerySet:
    return eligible_at(reader.viewer, guest_of(reader), timezone.now())


def eligible_origins(reader: Reader, posts: Collection[int]) -> dict[int, Origin]:
    """The author and language of each of these posts that is eligible."""
    rows = _among(reader.viewer, guest_of(reader), timezone.now(), padded(posts))
    return {post: Origin(author, language, bool(twin)) for post, author, language, twin in rows}


def eligible_headlines(reader: Reader, posts: Collection[int]) -> dict[int, Post]:
    """Those of the posts that are eligible, with just enough loaded to link to and explain them."""
    rows = _headlines(reader.viewer, guest_of(reader), timezone.now(), padded(posts))
    return {row[0]: Post.from_db("default", _HEADLINE, row) for row in rows}


def visible_titles(viewer: Viewer, posts: Collection[int]) -> dict[int, str]:
    return dict(_titles(viewer, timezone.now(), padded(posts))) if posts else {}


def guest_of(reader: Reader) -> str:
    return reader.session.get(GUEST_SESSION_KEY, "") if reader.session else ""


def events_of(viewer: Viewer, guest: str) -> QuerySet[Any]:
    return (
        Event.objects.filter(user=viewer.pk)
        if viewer.pk
        else GuestEvent.objects.filter(guest=guest)
    )


def eligible_at(viewer: Viewer, guest: str, now: datetime) -> PostQuerySet:
    posts = Post.objects.visible_to(viewer, now=now).filter(is_page=False)
    known = Q(pk__in=events_of(viewer, guest).values("post_id"))
    if viewer.pk:
        dismissed = Dismissal.objects.filter(user=viewer.pk)
        known |= Q(pk__in=dismissed.filter(post__isnull=False).values("post"))
        posts = posts.exclude(author=viewer.pk)
        posts = posts.exclude(author__in=dismissed.filter(author__isnull=False).values("author"))
    in_translation = Exists(_versions(Post.objects.filter(known)))
    return posts.exclude(known).filter(Q(translation_group=None) | ~in_translation)


def _versions(posts: PostQuerySet) -> PostQuerySet:
    return posts.filter(translation_group=OuterRef("translation_group"))


@compiled
def _among(viewer: Viewer, guest: str, now: datetime, posts: list[int]) -> QuerySet[Post, Any]:
    found = eligible_at(viewer, guest, now).filter(pk__in=posts)
    others = _versions(Post.objects.visible_to(viewer, now=now)).exclude(pk=OuterRef("pk"))
    is_translated = Case(When(translation_group=None, then=False), default=Exists(others))
    return found.values_list("pk", "author", "language", is_translated)


@compiled
def _headlines(viewer: Viewer, guest: str, now: datetime, posts: list[int]) -> QuerySet[Post, Any]:
    return eligible_at(viewer, guest, now).filter(pk__in=posts).values_list(*_HEADLINE)


@compiled
def _titles(viewer: Viewer, now: datetime, posts: list[int]) -> QuerySet[Post, Any]:
    return Post.objects.visible_to(viewer, now=now).filter(pk__in=posts).values_list("pk", "title")
