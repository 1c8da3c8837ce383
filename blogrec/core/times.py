"""Times as files spell them. Those with no zone are in the site's."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone, tzinfo

from dateutil import parser
from django.utils.timezone import get_default_timezone
from django.utils.translation import gettext as _

DATE_ORDERS = ("dmy", "mdy")
EARLIEST, LATEST = datetime(1900, 1, 1, tzinfo=UTC), datetime(2200, 1, 1, tzinfo=UTC)

_DAY_AND_MONTH = re.compile(r"(\d{1,2})([/.-])(\d{1,2})\2\d{2,4}(?!\d)")
_NUMBER = re.compile(r"\d+(\.\d+)?")
_COMPACT_DATE = re.compile(r"(19|20)\d\d[01]\d[0-3]\d")
_CHINESE_DATE = re.compile(r"(\d{4})\s*年\s*(\d+)\s*月\s*(\d+)\s*日")
# A spreadsheet's day numbers for 1990 to 2064. As Unix times they would be hours into 1970.
_DAY_NUMBERS = range(32_874, 60_000)


class TimeReader:
    """Reads one file's times, so that 25/12/2024 can settle what its 01/02/2024 means."""

    def __init__(self, date_order: str | None = None, zone: tzinfo | None = None) -> None:
        self._order, self._zone = date_order, zone or get_default_timezone()

    def in_zone(self, zone: tzinfo) -> "TimeReader":
        return TimeReader(self._order, zone)

    def learn_order(self, texts: Iterable[str]) -> None:
        for text in texts:
            if not self._order and (match := _DAY_AND_MONTH.match(text)):
                self._order = _evident_order(match)

    def is_undecided(self, text: str) -> bool:
        return not self._order and bool(_DAY_AND_MONTH.match(text))

    def local(self, moment: datetime) -> datetime:
        return moment.astimezone(self._zone)

    def read(self, text: str) -> datetime:
        """In UTC. Raises a ValueError whose message names the value and the cause."""
        return self.read_as_spelled(text).astimezone(UTC)

    def read_as_spelled(self, text: str) -> datetime:
        try:
            moment = self._parse(text.strip())
            moment = moment if moment.tzinfo else moment.replace(tzinfo=self._zone)
            if EARLIEST <= moment < LATEST:
                return moment
        except _Unclear as error:
            raise ValueError(
                _("the time %(time)r %(problem)s") % {"time": text[:80], "problem": error}
            ) from None
        except (ValueError, ArithmeticError, OSError):
            pass
        raise ValueError(_("%r is not a time. Use ISO 8601 or Unix seconds.") % text[:80])

    def _parse(self, text: str) -> datetime:
        if len(text) > 100:
            raise ValueError(text)
        if _NUMBER.fullmatch(text) and not _COMPACT_DATE.fullmatch(text):
            return _from_number(float(text))
        with suppress(ValueError):
            return datetime.fromisoformat(text)
        text = _CHINESE_DATE.sub(r"\1-\2-\3 ", text)
        # dateutil reads GMT+8 as POSIX does, eight hours west; people mean east.
        text = re.sub(r"(?:GMT|UTC)(?=[+-]\d)", "", text)
        # Go prints the zone's name after its offset.
        text = re.sub(r"(?<=[+-]\d{4}) [A-Z]{3,5}$", "", text)
        day_first = self._is_day_first(text)
        # Two defaults expose a date that lacks its year, month or day.
        one, other = (
            parser.parse(text, default=default, dayfirst=day_first, tzinfos=_zone)
            for default in (datetime(2000, 1, 1), datetime(2004, 3, 3))  # noqa: DTZ001
        )
        if one != other:
            raise ValueError(text)
        return one

    def _is_day_first(self, text: str) -> bool:
        if not (match := _DAY_AND_MONTH.match(text)) or int(match[1]) == int(match[3]):
            return False
        evident = _evident_order(match)
        if evident and self._order and evident != self._order:
            raise _Unclear(_("is not in the %s order of the file's other dates.") % self._order)
        if not (order := evident or self._order):
            raise _Unclear(_("could be day or month first. Pass --date-order dmy or mdy."))
        return order == "dmy"


class _Unclear(Exception):
    pass


def _evident_order(match: re.Match[str]) -> str | None:
    if int(match[3]) > 12:
        return "mdy"
    return "dmy" if int(match[1]) > 12 or match[2] == "." else None


def _from_number(number: float) -> datetime:
    if int(number) in _DAY_NUMBERS:
        raise _Unclear(_("looks like a spreadsheet's day number. Format the column as dates."))
    # Seconds reach 1e11 in the year 5138, so anything larger is in milliseconds.
    return datetime.fromtimestamp(number / 1000 if number >= 1e11 else number, UTC)


def _zone(name: str | None, offset: int | None) -> tzinfo | None:
    if name and offset is None:
        raise _Unclear(
            _("names the zone %s, which is ambiguous. Use an offset like +08:00.") % name
        )
    return None if offset is None else timezone(timedelta(seconds=offset))
