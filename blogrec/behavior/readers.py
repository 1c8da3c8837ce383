"""Who is acting: an account, or a guest known only by their session."""

import secrets
from dataclasses import dataclass
from typing import Any, Self

from django.contrib.auth.models import AnonymousUser
from django.contrib.sessions.backends.base import SessionBase
from django.contrib.sessions.backends.signed_cookies import SessionStore
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.crypto import salted_hmac

from blogrec.accounts.models import User, Viewer
from blogrec.behavior.models import Event, GuestEvent, Kind
from blogrec.core.proxies import parse_address

GUEST_SESSION_KEY = "guest"
# In the session of a guest who turned personalization off.
IMPERSONAL_SESSION_KEY = "impersonal"


@dataclass(frozen=True)
class Reader:
    viewer: Viewer
    session: SessionBase | None = None
    address: str = ""

    @classmethod
    def of(cls, request: HttpRequest) -> Self:
        return cls(request.user, request.session, request.META.get("REMOTE_ADDR", ""))

    @classmethod
    def guest_named(cls, name: str, address: str) -> Self:
        """One who keeps no cookies. Their session is never saved."""
        session = SessionStore()
        session[GUEST_SESSION_KEY] = name
        return cls(AnonymousUser(), session, address)

    @property
    def key(self) -> int | str | None:
        """An account's id, or a guest's name once they have done something."""
        if self.viewer.is_authenticated or self.session is None:
            return self.viewer.pk
        return self.session.get(GUEST_SESSION_KEY)

    @property
    def is_personalized(self) -> bool:
        if isinstance(self.viewer, User):
            return self.viewer.is_personalized
        return self.session is None or IMPERSONAL_SESSION_KEY not in self.session

    def events(self) -> QuerySet[Any]:
        if isinstance(self.viewer, User):
            return Event.objects.filter(user=self.viewer)
        if self.session is not None and (guest := self.session.get(GUEST_SESSION_KEY)):
            return GuestEvent.objects.filter(guest=guest)
        return GuestEvent.objects.none()

    def new_event(self, post_id: int, kind: Kind, time: int) -> Event | GuestEvent:
        if isinstance(self.viewer, User):
            return Event(user=self.viewer, post_id=post_id, kind=kind, time=time)
        if self.session is None:
            raise ValueError("A guest needs a session to be remembered by.")
        guest = self.session.setdefault(GUEST_SESSION_KEY, secrets.token_hex(16))
        source = self._source(post_id, kind)
        return GuestEvent(guest=guest, post_id=post_id, kind=kind, time=time, source=source)

    def _source(self, post_id: int, kind: Kind) -> str:
        if not (address := parse_address(self.address)):
            return ""
        # One IPv6 customer has a whole /64.
        network = address.packed[:8].hex()
        return salted_hmac("guest-source", f"{network} {post_id} {kind.value}").hexdigest()[:32]
