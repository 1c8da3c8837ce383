from collections.abc import Sequence

from django.utils import timezone

from blogrec.accounts.models import User, Viewer
from blogrec.blog import heat
from blogrec.blog.models import Category, Post, PostQuerySet, Tag
from blogrec.blog.shelves import shelf_for


def categories_in_use(viewer: Viewer) -> list[Category]:
    """Categories with a post the viewer may see, by name, each with its `post_count`."""
    return shelf_for(viewer).categories()


def tags_in_use(viewer: Viewer) -> Sequence[Tag]:
    """Most used first. A tag that only drafts carry is as private as they are."""
    return shelf_for(viewer).tags()


def hottest_ids(posts: PostQuerySet, limit: int) -> list[int]:
    """The start of `hottest_first`, from two short walks of the index instead of a full sort."""
    dated, undated = (posts.heat_walk(undated=undated)[:limit] for undated in (False, True))
    now = heat.freshness(timezone.now())
    merged = [*dated, *((value + now, post_id) for value, post_id in undated)]
    return [post_id for _, post_id in sorted(merged, reverse=True)[:limit]]


def written_by(author: User) -> PostQuerySet:
    """An author's own posts, drafts included, the last changed first."""
    posts = Post.objects.visible_to(author, own_drafts=True).filter(author=author)
    return posts.order_by("-updated_at", "-id")
