"""Storing an import's old URLs, and keeping them from being taken."""

import re
from functools import cache
from urllib.parse import unquote

from django.urls import get_resolver

from blogrec.blog.importing import keep_old_slugs
from blogrec.blog.models import Post, taken_slugs
from blogrec.core.bulk import insert_rows, values_by_key
from blogrec.core.slugs import FreeSlugs, usable_slug
from blogrec.transfer import old_urls
from blogrec.transfer.changes import Change
from blogrec.transfer.models import PlaceRedirect, Redirect
from blogrec.transfer.records import PostRecord
from blogrec.transfer.report import Remark, Report, Total

# How the paths of the site's own pages look.
_TOP_PATH = re.compile(r"(/me|/api)?/[a-z][a-z.-]*")
_POST_PATH = re.compile(r"/posts/([^/]+)")


class Addresses:
    def __init__(self, report: Report) -> None:
        self._report = report
        # By slug: the key of the post that had /posts/SLUG/ on the old site.
        self._wanted: dict[str, str] = {}
        self._free = FreeSlugs([])
        self._old_slugs: list[tuple[int, str]] = []
        self._post_paths: list[tuple[int, str]] = []

    def note(self, changes: list[Change]) -> None:
        """Before anything is written, since a later post's address may be an earlier one's name."""
        for change in changes:
            record = change.record
            for slug in _slugs_in(record.old_urls):
                is_its_url = record.old_urls[0] == f"/posts/{slug}" and not record.is_export
                if (
                    is_its_url and record.status == Post.Status.PUBLISHED
                ) or slug not in self._wanted:
                    self._wanted[slug] = change.key

    def start(self) -> None:
        """Within the transaction."""
        self._free = FreeSlugs(taken_slugs())

    def claim(self, change: Change) -> str:
        wish = change.record.slug
        slug = self._free.claim(wish)
        # An export's slugs were live addresses, which outrank any old URL.
        while not change.record.is_export and self._wanted.get(slug, change.key) != change.key:
            slug = self._free.claim(wish)
        if slug != wish:
            self._report.remark(Remark.RENAMED, slug)
        return slug

    def write(self, records: dict[int, PostRecord], old_ids: list[int]) -> None:
        stored = set(Redirect.objects.filter(post__in=old_ids).values_list("post", "path"))
        new = [
            (pk, path, old_urls.fingerprint(path))
            for pk, record in records.items()
            for path in record.old_urls
            if (pk, path) not in stored
        ]
        insert_rows(Redirect, ["post", "path", "fingerprint"], new)
        self._report.totals[Total.REDIRECTS] += len(new)
        self._old_slugs += [(pk, slug) for pk, one in records.items() for slug in one.old_slugs]
        for pk, path, _fingerprint in new:
            self._post_paths += [(pk, slug) for slug in _slugs_in((path,))]
            if _may_be_a_route(path, records[pk]) and path in _own_paths():
                self._report.remark(Remark.SHADOWED, f"{path}/")

    def finish(self, places: dict[str, str]) -> None:
        """Last, so that no old slug takes the address of a post that comes later in the import."""
        keep_old_slugs(self._old_slugs)
        slugs = [slug for _pk, slug in self._post_paths]
        holders = values_by_key(Post.objects.all(), "slug", slugs)
        for pk, slug in self._post_paths:
            if holders.get(slug) == pk:
                continue
            if Post.objects.at(slug).exclude(pk=pk).exists():
                self._report.remark(Remark.SHADOWED, f"/posts/{slug}/")
            else:
                # Its own comes first, since the first is its id in feeds.
                own = Post.objects.values_list("slug", flat=True).get(pk=pk)
                keep_old_slugs([(pk, own), (pk, slug)])
        paths = {old_urls.normal_path(url): target for url, target in places.items()}
        rows = {old_urls.fingerprint(path): (path, target) for path, target in paths.items()}
        known = values_by_key(PlaceRedirect.objects.all(), "fingerprint", rows)
        new = [(fingerprint, *row) for fingerprint, row in rows.items() if fingerprint not in known]
        insert_rows(PlaceRedirect, ["fingerprint", "path", "target"], new)
        self._report.totals[Total.REDIRECTS] += len(new)


def _slugs_in(paths: tuple[str, ...]) -> list[str]:
    names = (unquote(found[1]) for path in paths if (found := _POST_PATH.fullmatch(path)))
    return [name for name in names if usable_slug(name) == name]


def _may_be_a_route(path: str, record: PostRecord) -> bool:
    """Asking the routes loads every view. The last of several URLs is only for the blog's links."""
    is_for_links = record.key_is_path and path == record.old_urls[-1] != record.old_urls[0]
    return bool(_TOP_PATH.fullmatch(path)) and not (record.is_export or is_for_links)


@cache
def _own_paths() -> set[str]:
    """Of this site's pages that take no argument."""
    routes = get_resolver().reverse_dict
    forms = (form for name in routes for entry in routes.getlist(name) for form in entry[0])
    return {"/admin", *(f"/{path}".rstrip("/") for path, arguments in forms if not arguments)}
