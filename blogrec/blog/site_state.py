"""One quick query that gives the site's settings and tells whether any list has changed."""

from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import QuerySet, Subquery
from django.utils import timezone

from blogrec.blog.models import Post
from blogrec.blog.site import Site
from blogrec.core.compiled import compiled

_SITE_FIELDS = [
    field.attname for field in Site._meta.concrete_fields if field.name not in Site.LONG_FIELDS
]


class SiteState(NamedTuple):
    site: Site
    # Differs once a post is saved, deleted or due, and after a change to settings or labels.
    stamp: tuple[Any, ...]

    @property
    def next_due(self) -> Any:
        return self.stamp[-1]


def site_state() -> SiteState:
    if not (rows := _read(timezone.now())):
        Site.objects.get_or_create(pk=1)
        return site_state()
    site = Site.from_db("default", _SITE_FIELDS, rows[0][: len(_SITE_FIELDS)])
    return SiteState(site, (site.edition, site.last_save, *rows[0][len(_SITE_FIELDS) :]))


@compiled
def _read(now: datetime) -> QuerySet[Site, Any]:
    def first(posts: QuerySet[Post], order: str) -> Subquery:
        return Subquery(posts.order_by(order).values(order.lstrip("-"))[:1])

    posts = Post.objects.all()
    next_due = first(posts.filter(published_at__gt=now), "published_at")
    return Site.objects.values_list(
        *_SITE_FIELDS, first(posts, "-updated_at"), first(posts, "-id"), next_due
    )
