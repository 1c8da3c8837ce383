from django.db.models import Count, QuerySet

from blogrec.accounts.models import Viewer
from blogrec.blog.models import Category, Post, Tag


def categories_in_use(viewer: Viewer) -> QuerySet[Category]:
    """Categories with a post the viewer may see, by name, each with its `post_count`."""
    in_use = Category.objects.filter(posts__in=Post.objects.visible_to(viewer))
    return in_use.annotate(post_count=Count("posts")).order_by("folded_name")


def tags_in_use(viewer: Viewer) -> QuerySet[Tag]:
    """Most used first. A tag that only drafts carry is as private as they are."""
    in_use = Tag.objects.filter(posts__in=Post.objects.visible_to(viewer))
    return in_use.annotate(post_count=Count("posts")).order_by("-post_count", "folded_name")
