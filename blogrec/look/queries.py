"""The owner's menu, footer and styles, as pages show them."""

import hashlib
import re
from typing import NamedTuple
from urllib.parse import unquote

from django.contrib.auth.models import AnonymousUser
from django.db.models import Q
from django.urls import reverse
from django.utils.translation import gettext as _

from blogrec.blog.lists import Lists
from blogrec.blog.models import Post, PostQuerySet, Site
from blogrec.core import markdown
from blogrec.core.languages import reader_language
from blogrec.core.memo import Memo
from blogrec.look.colors import accent_css

_PAGES = 10_000
_ABOUT = re.compile(r"(?i)about([-_ ]?(me|us|(this|the)[-_ ]\w+))?(-\d+)?|[关關][于於].{0,4}")


class Link(NamedTuple):
    label: str
    url: str


class Look(NamedTuple):
    menu: tuple[Link, ...]
    footer_html: str
    css: str
    css_version: str


_looks: Memo[Look] = Memo(4, lambda look: 1)


def look_of(site: Site) -> Look:
    def load() -> Look:
        whole = Site.current()
        css = (accent_css(whole.accent) if whole.accent else "") + whole.custom_css
        return Look(
            tuple(Link(item["label"], item["url"]) for item in whole.menu),
            markdown.render(whole.footer).html if whole.footer else "",
            css,
            hashlib.sha256(css.encode()).hexdigest()[:12],
        )

    return _looks.get_or_make(site.edition, load)


def menu_of(site: Site, lists: Lists) -> tuple[Link, ...]:
    """The owner's links, and then the About page unless it is among them."""
    menu = look_of(site).menu
    if not site.links_about or not (pages := lists.kept("about pages", _about_pages)):
        return menu
    linked = {unquote(link.url).rstrip("/") for link in menu}
    if any(_ABOUT.fullmatch(link.label) for link in menu) or any(
        f"/posts/{slug}" in linked for slug in pages.values()
    ):
        return menu
    slug = pages.get(reader_language()) or next(iter(pages.values()))
    return (*menu, Link(_("About"), reverse("post", args=[slug])))


def own_pages() -> PostQuerySet:
    """Public standalone pages that staff wrote or imported. A member's can't speak for the site."""
    # Asked apart, so that an index answers it and no post's long row is read.
    ids = list(Post.objects.filter(is_page=True).values_list("pk", flat=True)[:_PAGES])
    pages = Post.objects.visible_to(AnonymousUser()).filter(pk__in=ids)
    return pages.filter(Q(author__is_staff=True) | ~Q(key__startswith="site:")).order_by("pk")


def _about_pages() -> dict[str, str]:
    """By language, the slug of the first."""
    found: dict[str, str] = {}
    for language, slug, title in own_pages().values_list("language", "slug", "title"):
        if _ABOUT.fullmatch(slug) or _ABOUT.fullmatch(title):
            found.setdefault(language, slug)
    return found
