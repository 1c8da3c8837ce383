"""Who is calling, and whether another site's page made their browser do it."""

import re

from django.utils.translation import gettext as _
from rest_framework import authentication
from rest_framework.exceptions import ParseError, PermissionDenied
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request

from blogrec.accounts.models import User
from blogrec.behavior.readers import GUEST_SESSION_KEY, Reader

GUEST_HEADER = "X-Guest-Key"


class SessionAuthentication(authentication.SessionAuthentication):
    """Signed-in sessions need the CSRF token; guests only must not come from another site."""

    def authenticate(self, request: Request) -> tuple[User, None] | None:
        _refuse_other_sites(request)
        return super().authenticate(request)


class NoAuthentication(authentication.BaseAuthentication):
    """For signing in: stale credentials are no obstacle, and attempts count per address."""

    def authenticate(self, request: Request) -> None:
        _refuse_other_sites(request)


def reader_of(request: Request) -> Reader:
    """A guest is known by the session cookie, or by a header if the client keeps no cookies."""
    reader = Reader.of(request)
    key = request.headers.get(GUEST_HEADER)
    if key and not re.fullmatch(r"[0-9a-f]{32}", key):
        raise ParseError(_("%s must be the guest_key that a like returned.") % GUEST_HEADER)
    if not key or reader.viewer.is_authenticated:
        return reader
    return Reader.guest_named(key, reader.address)


def guest_key_of(reader: Reader) -> str | None:
    if reader.viewer.is_authenticated or reader.session is None:
        return None
    return reader.session.get(GUEST_SESSION_KEY)


def _refuse_other_sites(request: Request) -> None:
    """Browsers say where a write comes from, and pages cannot alter that. Other clients don't."""
    if request.method in SAFE_METHODS:
        return
    if site := request.headers.get("Sec-Fetch-Site"):
        is_foreign = site not in ("same-origin", "none")
    else:
        # Browsers send Sec-Fetch-Site only over HTTPS and to localhost.
        origin = request.headers.get("Origin")
        is_foreign = origin is not None and origin.partition("://")[2] != request.get_host()
    if is_foreign:
        raise PermissionDenied(_("Requests from another site's pages are refused."))
