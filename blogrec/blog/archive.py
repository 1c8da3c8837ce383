"""Months of the site's time zone. Worked out here, since MySQL often lacks the zone tables."""

from bisect import bisect_left
from datetime import UTC, date, datetime

from django.utils import timezone

FIRST_YEAR, LAST_YEAR = 1000, 9000


def month_bounds(day: date) -> tuple[datetime, datetime]:
    """The first instant of the day's month, and of the next."""
    zone, year, month = timezone.get_default_timezone(), day.year, day.month
    end = datetime(year + month // 12, month % 12 + 1, 1, tzinfo=zone)
    return datetime(year, month, 1, tzinfo=zone), end


def count_months(times: list[datetime]) -> list[tuple[date, int]]:
    """The times are sorted, and in UTC with no zone, as drivers give them."""
    months, start = [], 0
    while start < len(times):
        day = times[start].replace(tzinfo=UTC).astimezone(timezone.get_default_timezone()).date()
        next_month = month_bounds(day)[1].astimezone(UTC).replace(tzinfo=None)
        end = bisect_left(times, next_month, lo=start + 1)
        months.append((day.replace(day=1), end - start))
        start = end
    return months
