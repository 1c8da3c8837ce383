"""One quick query that gives the site's settings and tells whether any post has changed."""

from dataclasses import dataclass, field
from typing import Any

from django.db.models import QuerySet, Subquery

from blogrec.blog.models import Post
from blogrec.blog.site import Site
from blogrec.core.compiled import compiled

_SITE_FIELDS = [field.attname for field in Site._meta.concrete_fields]


@dataclass(frozen=True)
class Pulse:
    site: Site = field(compare=False)
    site_row: tuple[Any, ...]
    last_change: Any
    last_id: int | None


def take_pulse() -> Pulse:
    if not (rows := _pulse()):
        Site.objects.get_or_create(pk=1)
        rows = _pulse()
    *site_row, last_change, last_id = rows[0]
    return Pulse(
        Site.from_db("default", _SITE_FIELDS, site_row), (*site_row,), last_change, last_id
    )


@compiled
def _pulse() -> QuerySet[Site, Any]:
    last = [
        Subquery(Post.objects.order_by(f"-{name}").values(name)[:1])
        for name in ("updated_at", "id")
    ]
    return Site.objects.values_list(*_SITE_FIELDS, *last)
