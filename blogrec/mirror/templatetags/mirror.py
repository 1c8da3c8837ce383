from typing import Any

from django import template

from analytics.models import Site
from blogrec.mirror.addresses import site_of
from blogrec.mirror.queries import copies_by_site

register = template.Library()


@register.simple_tag
def mirrored_sites() -> list[dict[str, Any]]:
    listed = {site_of(host) for host in Site.objects.values_list("host", flat=True)}
    return [
        {"host": site, "posts": posts, "is_listed": site in listed}
        for site, posts in sorted(copies_by_site().items())
    ]
