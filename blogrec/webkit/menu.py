"""The owner's links in the header."""

import unicodedata
from typing import NamedTuple
from urllib.parse import unquote

from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest

from blogrec.blog.lists import Lists
from blogrec.look.queries import menu_of
from blogrec.webkit.site import site_of, state_of

# What the header's one row has to spare for the name and the links, in Latin letters.
_ROOM = 26


class Menu(NamedTuple):
    # A label, an address and whether that is the page being shown.
    links: tuple[tuple[str, str, bool], ...]
    needs_own_row: bool


def menu_for(request: HttpRequest) -> Menu:
    site = site_of(request)
    links = menu_of(site, Lists(AnonymousUser(), state_of(request)))
    width = 1.3 * _width(site.name) + sum(_width(link.label) + 3 for link in links)
    marked = tuple((*link, unquote(link.url) == request.path) for link in links)
    return Menu(marked, width > _ROOM)


def _width(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(char) in "WF" else 1 for char in text)
