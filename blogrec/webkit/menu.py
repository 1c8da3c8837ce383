"""The owner's links in the header."""

import unicodedata
from typing import NamedTuple
from urllib.parse import unquote

from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest

from blogrec.blog.lists import Lists
from blogrec.look.queries import menu_of
from blogrec.webkit.site import site_of, state_of

# What the header's one row has to spare for the name, in Latin letters.
_ROOM = 8


class Menu(NamedTuple):
    # A label, an address and whether that is the page being shown.
    links: tuple[tuple[str, str, bool], ...]
    needs_own_row: bool


def menu_for(request: HttpRequest) -> Menu:
    site = site_of(request)
    links = menu_of(site, Lists(AnonymousUser(), state_of(request)))
    marked = tuple((*link, unquote(link.url) == request.path) for link in links)
    return Menu(marked, bool(links) or _width(site.name) > _ROOM)


def _width(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(char) in "WF" else 1 for char in text)
