"""Addresses of the things that lists link by the dozen, several times as quickly as `reverse`."""

from functools import cache
from urllib.parse import quote

from django.urls import reverse
from django.utils.http import RFC3986_SUBDELIMS

_STAND_IN = "9876543210"


def path_to(route: str, last: str | int, *fixed: str) -> str:
    """For a route whose last argument is a slug, username or id."""
    before, _, after = _around(route, *fixed)
    return before + (str(last) if isinstance(last, int) else in_path(last)) + after


def in_path(name: str) -> str:
    return quote(name, safe=RFC3986_SUBDELIMS + "/~:@")


@cache
def _around(route: str, *fixed: str) -> tuple[str, str, str]:
    return reverse(route, args=[*fixed, _STAND_IN]).partition(_STAND_IN)
