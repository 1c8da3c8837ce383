from typing import Any

from django.http import HttpRequest

from blogrec.accounts.models import User
from blogrec.behavior import actions


def adopt_guest_events(request: HttpRequest, user: User, **_: Any) -> None:
    actions.adopt_guest_events(request.session, user)


def withdraw_events(instance: User, **_: Any) -> None:
    actions.withdraw_events(instance)
