from collections.abc import Iterable

from blogrec.accounts.models import User
from blogrec.behavior.models import Kind
from blogrec.behavior.readers import Reader
from blogrec.blog.models import Post, PostQuerySet


def favorites_of(user: User) -> PostQuerySet:
    """Most recently favorited first."""
    posts = Post.objects.visible_to(user).filter(event__user=user, event__kind=Kind.FAVORITE)
    return posts.order_by("-event__time", "-event__id")


def mark_reactions(reader: Reader, posts: Iterable[Post]) -> None:
    """Set `liked` and `favorited` on each post for this reader, in one query."""
    posts = list(posts)
    events = reader.events().filter(post__in=posts, kind__in=[Kind.LIKE, Kind.FAVORITE])
    found = set(events.values_list("post_id", "kind"))
    for post in posts:
        post.liked = (post.pk, Kind.LIKE) in found
        post.favorited = (post.pk, Kind.FAVORITE) in found
