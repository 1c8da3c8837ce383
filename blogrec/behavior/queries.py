from collections.abc import Iterable
from typing import Any

from django.db.models import QuerySet

from blogrec.accounts.models import User
from blogrec.behavior.models import Event, GuestEvent, Kind
from blogrec.behavior.readers import Reader
from blogrec.blog.models import Post, PostQuerySet
from blogrec.core.compiled import compiled, padded


def favorites_of(user: User) -> PostQuerySet:
    """Most recently favorited first."""
    posts = Post.objects.visible_to(user).filter(event__user=user, event__kind=Kind.FAVORITE)
    return posts.order_by("-event__time", "-event__id")


def mark_reactions(reader: Reader, posts: Iterable[Post]) -> None:
    """Set `was_read`, `liked` and `favorited` on each post for this reader, in one query."""
    posts = list(posts)
    found = acts_on(reader, [post.pk for post in posts])
    for post in posts:
        post.was_read = (post.pk, Kind.VIEW) in found
        post.liked = (post.pk, Kind.LIKE) in found
        post.favorited = (post.pk, Kind.FAVORITE) in found


def acts_on(reader: Reader, post_ids: list[int]) -> set[tuple[Any, ...]]:
    """Pairs of post and kind: what the reader has done with these posts."""
    asked = padded(post_ids) if len(post_ids) > 1 else post_ids
    return set(_acts(reader.key, asked)) if reader.key and post_ids else set()


def _events(key: int | str) -> QuerySet[Any]:
    return (
        Event.objects.filter(user=key)
        if isinstance(key, int)
        else GuestEvent.objects.filter(guest=key)
    )


@compiled
def _acts(key: int | str, post_ids: list[int]) -> QuerySet[Any]:
    return _events(key).filter(post__in=post_ids).values_list("post", "kind")
