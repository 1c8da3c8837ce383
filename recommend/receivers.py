"""Each imports its work late, as that brings scipy and every process connects them."""

from typing import Any

from django.http import HttpRequest

from blogrec.accounts.models import User
from blogrec.behavior.readers import IMPERSONAL_SESSION_KEY, Reader


def tidy(**_: Any) -> None:
    from recommend import shown
    from recommend.experiments import votes

    shown.forget_old()
    votes.count()


def keep_personalization_off(request: HttpRequest, user: User, **_: Any) -> None:
    """A guest's reads pass to the account that they sign in to, so their refusal does too."""
    if request.session.pop(IMPERSONAL_SESSION_KEY, False):
        from recommend.interests.actions import set_personalized

        set_personalized(Reader(user), False)
