"""Every route of the project, the table of who may use it, and an address to try it at."""

import re
from pathlib import Path
from urllib.parse import quote

from django.contrib.admindocs.views import simplify_regex
from django.urls import get_resolver

MARKUP = "\"'><x-y onclick=a>"
ROLES = {
    "anyone": {"guest", "other", "owner", "staff"},
    "users": {"other", "owner", "staff"},
    "others": {"other", "staff"},
    "owner": {"owner"},
    "curators": {"owner", "staff"},
    "editors": {"owner", "staff"},
    "staff": {"staff"},
}


def project_routes(patterns=None, prefix=""):
    """Without the admin site, which guards itself, and the API's "not found" answer."""
    for one in get_resolver().url_patterns if patterns is None else patterns:
        path = prefix + str(one.pattern).removeprefix("^")
        if hasattr(one, "url_patterns"):
            yield from [] if one.namespace == "admin" else project_routes(one.url_patterns, path)
        elif "[\\s\\S]" not in path:
            yield re.sub(r"<\w+:", "<", simplify_regex(path))


def access_table():
    """Route -> method -> roles."""
    table = {}
    for line in Path(__file__).with_name("access.txt").read_text().splitlines():
        if line.startswith("/"):
            route, rules = line.split(maxsplit=1)
            table[route] = {
                method: ROLES[rule.split()[-1]]
                for rule in rules.split(",")
                for method in rule.split()[:-1]
            }
    return table


def address(route, site):
    tag, category = site.post.tags.get().slug, site.post.category.slug
    values = {
        **{"slug": site.post.slug, "id": site.post.pk, "username": "owner", "kind": "post"},
        **{"tag": tag, "category": category, "year": site.today.year, "month": site.today.month},
        **{"number": 0, "place": "for-you", "slot": 1, "uid": "x", "token": "y"},
        **{"key": site.autosave.key, "pk": site.dismissal.pk},
    }
    special = {
        "/tags/": {"slug": tag, "name": tag},
        "/categories/": {"slug": category, "name": category},
        "/media/": {"name": site.image.url.removeprefix("/media/")},
        "/comments/<id>": {"id": site.comment.pk},
        "/follow/": {"kind": "author", "name": "owner"},
        "/authors/": {"name": "owner"},
        "/friends/": {"id": site.owner.pk},
        "/roles/": {"id": site.owner.pk},
        "/account/": {"id": site.owner.pk},
        "/invitations/": {"id": site.invitation.pk},
        "/revisions/": {"number": 1},
        "/images/": {"id": site.image.pk},
        "/hidden/": {"id": site.dismissal.pk},
        "/removed/": {"id": site.removed_interest.pk},
        "/experiments/": {"id": site.experiment.pk},
        "/webhooks/": {"id": site.delivery.webhook_id, "number": site.delivery.pk},
        "/series/": {"id": site.series.pk},
        "/subscribers/": {"id": site.subscriber.pk},
        "/bots/": {"id": site.bot.pk},
        "/redirects/": {"id": site.redirect.pk},
        "/jobs/": {"name": "recommend", "id": site.run.pk},
    }
    for part, overrides in special.items():
        values |= overrides if part in route else {}
    return re.sub(r"<(\w+)>", lambda name: quote(str(values[name[1]])), route)
