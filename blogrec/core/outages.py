"""What to tell someone whose request failed for a passing cause, which is answered with 503."""

from typing import NamedTuple

from django.db import InterfaceError, OperationalError
from django.utils.translation import gettext as _

from blogrec.core import disk

HEADERS = {"Retry-After": "30"}


class Outage(NamedTuple):
    heading: str
    hint: str

    def __str__(self) -> str:
        return _("%(heading)s. %(hint)s") % self._asdict()


def behind(error: BaseException | None) -> Outage | None:
    if disk.caused(error):
        return Outage(
            _("The site's disk is full"),
            _("You can read, but nothing can be saved until the owner frees some space."),
        )
    if isinstance(error, OperationalError | InterfaceError):
        return Outage(
            _("The site's database is not answering"), _("Go back and try again in a moment.")
        )
    return None
