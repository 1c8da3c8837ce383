"""Rendering once what many requests show.

Kept HTML has marks where the visitor's own parts go, and is kept under everything it shows.
"""

import secrets
from collections.abc import Callable, Hashable, Mapping
from copy import copy
from typing import Any
from urllib.parse import quote

from django.contrib.auth.models import AnonymousUser
from django.contrib.messages import get_messages
from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.template.loader import render_to_string
from django.utils import timezone, translation
from django.utils.html import escape

from blogrec.accounts.models import User
from blogrec.core.memo import Memo
from blogrec.notifications.web.inbox import unread_count
from blogrec.webkit.site import site_of

# Unguessable, so that no post's text can hold a mark.
_SECRET = secrets.token_hex(12)


def mark(name: str) -> str:
    return f"{_SECRET}{name}{_SECRET}"


MARKS = {"csrf_token": mark("csrf_token"), "back": mark("back")}


class Html:
    """Encoded already, and cut at its marks."""

    def __init__(self, text: str) -> None:
        self._pieces = text.encode().split(_SECRET.encode())
        # With a share for the key that it is kept under.
        self.size = sum(map(len, self._pieces)) + 2000

    def filled(self, **texts: str) -> "Html":
        """A copy with these texts, escaped, in place of their marks."""
        html = copy(self)
        html._pieces = self._pieces[:1]
        for name, after in zip(self._pieces[1::2], self._pieces[2::2], strict=True):
            if (text := texts.get(name.decode())) is None:
                html._pieces += [name, after]
            else:
                html._pieces[-1] += escape(text).encode() + after
        return html

    def write(self, output: list[bytes], parts: Mapping[bytes, Any]) -> None:
        """A part is bytes, or a list of more Html."""
        for place, piece in enumerate(self._pieces):
            if place % 2 == 0:
                output.append(piece)
            elif isinstance(part := parts[piece], bytes):
                output.append(part)
            else:
                for html in part:
                    html.write(output, parts)


_kept: Memo[Html] = Memo(48 * 2**20, lambda html: html.size)


def look_of(request: HttpRequest) -> Hashable:
    """What all HTML depends on."""
    return site_of(request).edition, translation.get_language(), timezone.get_default_timezone()


def fragment(
    request: HttpRequest, template: str, shown: Hashable, context: Callable[[], dict[str, Any]]
) -> list[Html]:
    """A template rendered once for each value of `shown`, or every time if that is None."""

    def render() -> Html:
        return Html(
            render_to_string(template, {"site": site_of(request)} | MARKS | context(), request)
        )

    key = (template, look_of(request), shown)
    return [render() if shown is None else _kept.get_or_make(key, render)]


def shared_page(
    request: HttpRequest,
    template: str,
    shown: Hashable,
    context: Callable[[], dict[str, Any]],
    **parts: str | list[Html],
) -> HttpResponse:
    """One rendering for all visitors while `shown` stays the same; with None, one for each.

    The template places each of `parts` like a variable. Whatever else it shows is a guest's.
    """
    parts |= {"csrf_token": get_token(request), "back": escape(request.get_full_path())}
    parts["header"] = _header(request)
    is_shared = shown is not None and not get_messages(request)

    def marked() -> dict[str, Any]:
        nobody = {"user": AnonymousUser()} if is_shared else {}
        return context() | nobody | {name: mark(name) for name in parts}

    address = request.scheme, request.get_host(), request.get_full_path()
    (page,) = fragment(request, template, (address, shown) if is_shared else None, marked)
    output: list[bytes] = []
    encoded = {
        name.encode(): part.encode() if isinstance(part, str) else part
        for name, part in parts.items()
    }
    page.write(output, encoded)
    return HttpResponse(b"".join(output))


def welcome_of(request: HttpRequest) -> list[Html]:
    return fragment(request, "blog/partials/welcome.html", face_of(request), dict)


def face_of(request: HttpRequest) -> Hashable:
    """What a page shows of the visitor."""
    user = request.user
    return isinstance(user, User) and (user.pk, user.username, user.nickname, user.avatar)


def _header(request: HttpRequest) -> list[Html]:
    template, user = "webkit/partials/header.html", request.user
    route = request.resolver_match and request.resolver_match.view_name
    if not isinstance(user, User):
        # The sign-in link leads back to this very page, which the home page need not say.
        here = request.get_full_path()
        marks = {"back": here} if here == "/" else {"quoted_back": mark("quoted_back")}
        (header,) = fragment(request, template, (route, here == "/"), lambda: marks)
        return [header.filled(quoted_back=quote(here))]
    # Staff's menu counts what waits for them.
    shown = None if user.is_staff else (face_of(request), route, unread_count(user))
    return fragment(request, template, shown, dict)
