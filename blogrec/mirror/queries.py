from django.contrib.auth.models import AnonymousUser
from django.db.models import Count

from blogrec.blog.models import Post, PostQuerySet
from blogrec.mirror.addresses import page_key


def public_copies() -> PostQuerySet:
    """All that another site's pages may learn of, whoever is signed in here."""
    return Post.objects.visible_to(AnonymousUser()).filter(original__isnull=False)


def copy_of(url: str) -> Post | None:
    return public_copies().filter(original__page=page_key(url)).defer("html", "body").first()


def urls_on(site: str, post_ids: list[int]) -> dict[int, str]:
    """By post, for those that the site has."""
    posts = public_copies().filter(pk__in=post_ids, original__site=site)
    return dict(posts.values_list("pk", "original__url"))


def copies_by_site() -> dict[str, int]:
    return dict(public_copies().order_by().values_list("original__site").annotate(Count("pk")))
