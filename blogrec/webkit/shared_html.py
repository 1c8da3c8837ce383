"""HTML that is rendered once and shown to many visitors.

Nothing of one visitor can get into it, because the template never has the real request. It has
only plain `values`, and the HTML is kept under all of them. What differs between visitors goes in
`parts`, which the template places like variables and which are filled in for each request.
"""

import secrets
from collections.abc import Callable, Hashable, Mapping, Sequence
from datetime import date
from html import escape
from types import FunctionType
from typing import Any, NamedTuple
from urllib.parse import quote

from django.contrib.messages import get_messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.middleware.csrf import get_token
from django.shortcuts import render
from django.template.loader import render_to_string
from django.urls import resolve
from django.utils import timezone, translation
from django.utils.safestring import SafeString

from blogrec.blog.site_state import SiteState
from blogrec.core.memo import Memo
from blogrec.webkit.menu import menu_for
from blogrec.webkit.site import state_of

Values = Mapping[str, Hashable]
Parts = Mapping[str, str]
# Turns the values of the pieces that are not yet kept into their contexts; None drops a piece.
Loader = Callable[[Sequence[Values]], Sequence[Mapping[str, Any] | None]]

# Unguessable, so that no post's text can pass for the place of a part.
MARK = secrets.token_hex(12)
# Text, and at the odd places the names of parts.
kept_html: Memo[list[str]] = Memo(48 * 2**20, lambda pieces: 2 * sum(map(len, pieces)) + 2000)


class _Address(NamedTuple):
    scheme: str
    host: str
    path: str
    query: str


class _AnyonesRequest(HttpRequest):
    """Has an address and nothing else: no user, session, cookies or headers."""

    def __init__(self, address: _Address, state: SiteState) -> None:
        super().__init__()
        self.address, self.site_state, self.method = address, state, "GET"
        self.path = self.path_info = address.path
        self.META = {"HTTP_HOST": address.host, "QUERY_STRING": address.query}
        self.GET = QueryDict(address.query)
        self.resolver_match = resolve(address.path)

    @property
    def scheme(self) -> str:
        return self.address.scheme


def shared_html(
    request: HttpRequest,
    template: str,
    values: Values,
    parts: Parts | None = None,
    load: Loader = list,
) -> SafeString:
    return shared_pieces(request, template, [(values, parts or {})], load)


def shared_pieces(
    request: HttpRequest,
    template: str,
    pieces: Sequence[tuple[Values, Parts]],
    load: Loader = list,
    address: _Address | None = None,
) -> SafeString:
    """The template for each of the pieces, joined."""
    state, own = state_of(request), _own_parts(request)
    locale = translation.get_language(), timezone.get_default_timezone()
    common = template, load, address, state.site.edition, locale
    keys = [(common, *values.items(), *parts) for values, parts in pieces]
    kept = [kept_html.get(key) for key in keys]
    if missing := [place for place, html in enumerate(kept) if html is None]:
        anyone = _AnyonesRequest(address, state) if address else None
        contexts = _load(load, [pieces[place][0] for place in missing])
        for place, context in zip(missing, contexts, strict=True):
            if again := kept_html.get(keys[place]):
                kept[place] = again
            elif context is not None:
                marks = {name: f"{MARK}{name}{MARK}" for name in (*own, *pieces[place][1])}
                text = render_to_string(template, {"site": state.site, **marks, **context}, anyone)
                kept[place] = kept_html.put(keys[place], text.split(MARK))
    output: list[str] = []
    for html, (_, parts) in zip(kept, pieces, strict=True):
        if html:
            texts, filled = own | {name: as_html(part) for name, part in parts.items()}, html.copy()
            filled[1::2] = [texts[name] for name in html[1::2]]
            output += filled
    return SafeString("".join(output))


def shared_page(
    request: HttpRequest, template: str, values: Values, parts: Parts, load: Loader = list
) -> HttpResponse:
    """A whole page. Its template also has the address, as a request that is nobody's."""
    if get_messages(request):
        return render(request, template, {**(load([values])[0] or {}), **parts})
    query = request.META.get("QUERY_STRING", "")
    address = _Address(request.scheme or "", request.get_host(), request.path, query)
    piece = values, {"header": header_of(request), **parts}
    return HttpResponse(shared_pieces(request, template, [piece], load, address))


def shared_by_guests(request: HttpRequest, template: str, values: Values) -> SafeString:
    """For a template that shows something of an account, and so is rendered for each."""
    if request.user.is_authenticated:
        return render_to_string(template, {"site": state_of(request).site, **values}, request)
    return shared_html(request, template, values)


def header_of(request: HttpRequest) -> SafeString:
    template, here = "webkit/partials/header.html", request.get_full_path()
    if request.user.is_authenticated:
        return shared_by_guests(request, template, {})
    route = request.resolver_match and request.resolver_match.view_name
    # The sign-in link leads back to this very page, which the home page need not say.
    parts = {"sign_in_query": "" if here == "/" else f"?next={quote(here)}"}
    return shared_html(request, template, {"route": route, "site_menu": menu_for(request)}, parts)


def _own_parts(request: HttpRequest) -> dict[str, str]:
    known = vars(request)
    if "own_parts" not in known:
        back = escape(request.get_full_path())
        known["own_parts"] = {"csrf_token": get_token(request), "back": back}
    return known["own_parts"]


def _load(load: Loader, values: list[Values]) -> Sequence[Mapping[str, Any] | None]:
    if load is not list and (not isinstance(load, FunctionType) or load.__closure__):
        raise TypeError("A loader is a plain function, so that it can know only the values.")
    if not all(is_plain(tuple(each.values())) for each in values):
        raise TypeError(
            "Values are text, numbers, dates and tuples, which are equal only if alike."
        )
    return load(values)


def as_html(part: object) -> str:
    return part if isinstance(part, SafeString) else escape(str(part))


def is_plain(value: object) -> bool:
    if isinstance(value, tuple):
        return all(map(is_plain, value))
    return value is None or isinstance(value, str | int | float | date)
