"""What the site's templates need beyond Django's own tags."""

from datetime import date, datetime, time
from functools import cache, lru_cache
from html import escape
from itertools import islice
from typing import Any, Protocol
from urllib.parse import urlencode

from django import template
from django.core.paginator import Page
from django.urls import reverse
from django.utils.encoding import escape_uri_path, iri_to_uri
from django.utils.formats import date_format, time_format
from django.utils.safestring import SafeString
from django.utils.translation import get_language
from heroicons.templatetags.heroicons import heroicon_outline

from blogrec.blog.models import Post, Site
from blogrec.core.paths import in_path
from blogrec.look.queries import Look, look_of
from blogrec.webkit.guards import origin_of
from blogrec.webkit.menu import Menu, menu_for
from blogrec.webkit.site import site_of

register = template.Library()
register.filter(in_path)

TINTS = 8  # The .tint-N classes of tokens.css.


class Person(Protocol):
    @property
    def pk(self) -> int: ...
    @property
    def display_name(self) -> str: ...
    @property
    def avatar(self) -> str: ...
    def get_absolute_url(self) -> str: ...


@register.simple_tag
@cache
def icon(name: str) -> str:
    return heroicon_outline(name, size=20, aria_hidden="true", **{"class": "icon"})


@register.filter
def tint(row_id: int) -> str:
    """A color class that a row keeps. Stepping by 3 sets neighbors far apart in hue."""
    return f"tint-{row_id * 3 % TINTS}"


@register.filter(expects_localtime=True)
def day(moment: datetime) -> str:
    """As Django's `date`, which takes longer than all the rest of a card."""
    return _formatted(moment.date(), "DATE_FORMAT", get_language())


@register.filter(expects_localtime=True)
def minute(moment: datetime) -> str:
    clock = time(moment.hour, moment.minute)
    return f"{day(moment)} {_formatted(clock, 'TIME_FORMAT', get_language())}"


@register.filter(expects_localtime=True)
def iso(moment: datetime) -> str:
    return moment.isoformat()


@lru_cache(maxsize=20_000)
def _formatted(value: date | time, name: str, _language: str) -> str:
    return date_format(value, name) if isinstance(value, date) else time_format(value, name)


@register.simple_tag
def avatar(user: Person, size: str = "small") -> SafeString:
    kind = f"avatar avatar-{escape(size)}"
    if user.avatar:
        return SafeString(f'<img class="{kind}" src="{escape(user.avatar)}" alt="">')
    name = user.display_name
    letter = escape(next((char for char in name if char.isalnum()), name[:1]).upper()[:1])
    return SafeString(f'<span class="{kind} {tint(user.pk)}" aria-hidden="true">{letter}</span>')


@register.simple_tag
def user_chip(user: Person, size: str = "small") -> SafeString:
    """Lists have dozens, and a template takes ten times as long."""
    url, name = escape(user.get_absolute_url()), escape(user.display_name)
    return SafeString(
        f'<a class="user-chip" href="{url}">{avatar(user, size)}<span>{name}</span></a>'
    )


@register.simple_tag
def tag_links(post: Post, most: int | None = None) -> SafeString:
    links = ((escape(tag.get_absolute_url()), escape(tag.name)) for tag in post.tags.all())
    texts = (f'<a class="tag" href="{url}">{name}</a>' for url, name in islice(links, most))
    return SafeString("\n".join(texts))


@register.simple_tag(takes_context=True)
def current(context: template.Context, route: str) -> str:
    """Marks the link to the page being shown."""
    if "route" in context:
        shown = context["route"]
    else:
        shown = getattr(context["request"].resolver_match, "view_name", "")
    return SafeString(' aria-current="page"') if shown == route else ""


@register.simple_tag(takes_context=True)
def return_path(context: template.Context) -> str:
    """Where a form on this page sends the reader back to. A refused POST may have no page."""
    if "back" in context:
        return context["back"]
    request = context["request"]
    has_page = request.method != "POST" or "form" in context
    return request.get_full_path() if has_page else reverse("latest")


@register.filter
def nearby_numbers(page: Page[Any]) -> list[Any]:
    return list(page.paginator.get_elided_page_range(page.number, on_each_side=1, on_ends=1))


@register.simple_tag(takes_context=True)
def current_site(context: template.Context) -> Site:
    """The defaults on error pages, which have no request and may have no database."""
    return site_of(context["request"]) if "request" in context else Site()


@register.simple_tag(takes_context=True)
def current_look(context: template.Context) -> Look | None:
    return look_of(site_of(context["request"])) if "request" in context else None


@register.simple_tag(takes_context=True)
def current_menu(context: template.Context) -> Menu | None:
    """The header that guests share has it among its values."""
    return menu_for(context["request"]) if "request" in context else context.get("site_menu")


@register.simple_tag(takes_context=True)
def absolute(context: template.Context, path: str) -> str:
    return origin_of(context["request"]) + iri_to_uri(path)


@register.simple_tag(takes_context=True)
def canonical_url(context: template.Context) -> str:
    """This page's address without tracking parameters, but with its language and page."""
    request, number = context["request"], getattr(context.get("page"), "number", 1)
    kept = {"language": context.get("only_language"), "page": number > 1 and number}
    query = urlencode({name: value for name, value in kept.items() if value})
    return origin_of(request) + escape_uri_path(request.path) + (query and f"?{query}")
