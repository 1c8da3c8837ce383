"""The session engine. A guest's session is a signed cookie, so reading costs no stored row.

An account's session is in the database, where signing out can end it.
"""

from datetime import datetime
from typing import Any

from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.backends import db, signed_cookies
from django.contrib.sessions.backends.base import UpdateError
from django.contrib.sessions.models import Session
from django.db import OperationalError
from django.db.models import QuerySet
from django.utils import timezone

from blogrec.core.compiled import compiled


class SessionStore(db.SessionStore):
    def load(self) -> dict[str, Any]:
        if not _is_signed(self.session_key):
            return self._load_stored()
        data = signed_cookies.SessionStore(self.session_key).load()
        return {} if SESSION_KEY in data else data

    def save(self, must_create: bool = False) -> None:
        if must_create or SESSION_KEY in self:
            if _is_signed(self.session_key):
                self._session_key = None
            try:
                super().save(must_create)
            except UpdateError as error:
                # Django takes any failure here for a session ended meanwhile, and answers 400.
                if isinstance(error.__context__, OperationalError):
                    raise error.__context__ from error.__context__.__cause__
                raise
            return
        cookie = signed_cookies.SessionStore()
        cookie.update(dict(self.items()))
        cookie.save()
        self._session_key = cookie.session_key

    def _load_stored(self) -> dict[str, Any]:
        for (data,) in _stored(self.session_key or "", timezone.now()):
            return self.decode(data)
        self._session_key = None
        return {}


@compiled
def _stored(key: str, now: datetime) -> QuerySet[Session, Any]:
    return Session.objects.filter(pk=key, expire_date__gt=now).values_list("session_data")


def _is_signed(key: str | None) -> bool:
    return ":" in (key or "")
