"""Months of the site's time zone. Worked out here, since MySQL often lacks the zone tables."""

from datetime import date, datetime

from django.utils import timezone

FIRST_YEAR, LAST_YEAR = 1000, 9000


def month_bounds(day: date) -> tuple[datetime, datetime]:
    """The first instant of the day's month, and of the next."""
    zone, year, month = timezone.get_default_timezone(), day.year, day.month
    end = datetime(year + month // 12, month % 12 + 1, 1, tzinfo=zone)
    return datetime(year, month, 1, tzinfo=zone), end
