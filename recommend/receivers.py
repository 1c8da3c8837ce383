"""Each imports its work late, as that brings scipy and every process connects them."""

from typing import Any

from blogrec.accounts.models import User
from blogrec.behavior.readers import Reader


def tidy(**_: Any) -> None:
    from recommend import shown
    from recommend.experiments import votes

    shown.forget_old()
    votes.count()


def hand_over(guest: Reader, user: User, **_: Any) -> None:
    """A guest's reads pass to the account that they sign in to, so their refusal does too.

    What the guest was shown is erased, since the account could neither download nor delete it.
    """
    from recommend.interests import actions

    if not guest.is_personalized:
        actions.set_personalized(Reader(user), False)
        actions.set_personalized(guest, True)
    actions.forget_showings(guest)
