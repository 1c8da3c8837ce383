from django.db.models import Count, QuerySet
from django.utils import timezone

from blogrec.accounts.models import User, Viewer
from blogrec.blog import heat
from blogrec.blog.models import Category, Post, PostQuerySet, Tag


def categories_in_use(viewer: Viewer) -> QuerySet[Category]:
    """Categories with a post the viewer may see, by name, each with its `post_count`."""
    in_use = Category.objects.filter(posts__in=Post.objects.listed_for(viewer))
    return in_use.annotate(post_count=Count("posts")).order_by("folded_name")


def tags_in_use(viewer: Viewer) -> QuerySet[Tag]:
    """Most used first. A tag that only drafts carry is as private as they are."""
    in_use = Tag.objects.filter(posts__in=Post.objects.listed_for(viewer))
    return in_use.annotate(post_count=Count("posts")).order_by("-post_count", "folded_name")


def hottest_ids(posts: QuerySet[Post], limit: int) -> list[int]:
    """The start of `hottest_first`, from two short walks of the index instead of a full sort."""
    by_heat = posts.order_by("-heat", "-id").values_list("heat", "id")
    dated = by_heat.filter(published_at__isnull=False)[:limit]
    undated = by_heat.filter(published_at__isnull=True, heat__lt=heat.MAX_UNDATED)[:limit]
    now = heat.freshness(timezone.now())
    merged = [*dated, *((value + now, post_id) for value, post_id in undated)]
    return [post_id for _, post_id in sorted(merged, reverse=True)[:limit]]


def written_by(author: User) -> PostQuerySet:
    """An author's own posts, drafts included, the last changed first."""
    posts = Post.objects.visible_to(author, own_drafts=True).filter(author=author)
    return posts.order_by("-updated_at", "-id")
