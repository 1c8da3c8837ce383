"""Posts with their author, category and tags, as `for_reading` gives them, by compiled queries."""

from collections import defaultdict
from collections.abc import Collection
from functools import cache
from typing import Any

from django.db.models import QuerySet

from blogrec.accounts.models import User
from blogrec.blog.models import Category, Post, Tag
from blogrec.core.compiled import Columns, compiled, padded

_CARD, _WHOLE = Columns(Post, without=["body", "html", "toc"]), Columns(Post, without=["body"])
_AUTHOR, _CATEGORY = Columns(User, "author__"), Columns(Category, "category__")
_TAG = Columns(Tag, "tag__")


def load_posts(ids: Collection[int], *, with_html: bool = False) -> dict[int, Post]:
    """By id. The caller sees to visibility."""
    if not ids:
        return {}
    asked, tags, posts = padded(ids) if len(ids) > 1 else list(ids), defaultdict(list), {}
    # The posts of a list have many of their tags in common.
    tag_of = cache(lambda *row: _TAG.take(iter(row)))
    for post_id, *row in _tags(asked):
        tags[post_id].append(tag_of(*row))
    for values in map(iter, _posts(asked, with_html=with_html)):
        post = (_WHOLE if with_html else _CARD).take(values)
        related = {"author": _AUTHOR.take(values), "category": _CATEGORY.take(values)}
        post._state.fields_cache.update(related)
        # What `prefetch_related` leaves behind.
        own_tags = post.tags.all()
        own_tags._result_cache, own_tags._prefetch_done = tags[post.pk], True
        post._prefetched_objects_cache = {"tags": own_tags}
        posts[post.pk] = post
    return posts


@compiled
def _posts(ids: list[int], *, with_html: bool) -> QuerySet[Post, Any]:
    names = [*(_WHOLE if with_html else _CARD).names, *_AUTHOR.names, *_CATEGORY.names]
    return Post.objects.filter(pk__in=ids).values_list(*names)


@compiled
def _tags(ids: list[int]) -> QuerySet[Any, Any]:
    links = Post.tags.through.objects.filter(post__in=ids).order_by("tag__folded_name")
    return links.values_list("post", *_TAG.names)
