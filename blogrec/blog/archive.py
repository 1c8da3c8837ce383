"""Posts by month of the site's time zone."""

from collections import Counter
from datetime import date, datetime

from django.utils import timezone

from blogrec.blog.models import PostQuerySet

FIRST_YEAR, LAST_YEAR = 1000, 9000


def month_counts(posts: PostQuerySet) -> list[tuple[date, int]]:
    """Newest first. Counted here, since MySQL often lacks the tables to convert time zones."""
    zone = timezone.get_default_timezone()
    times = posts.values_list("published_at", flat=True)
    days = Counter(time.astimezone(zone).date() for time in times if time)
    months: Counter[date] = Counter()
    for day, count in days.items():
        months[day.replace(day=1)] += count
    return sorted(months.items(), reverse=True)


def in_month(posts: PostQuerySet, year: int, month: int) -> PostQuerySet:
    zone = timezone.get_default_timezone()
    start = datetime(year, month, 1, tzinfo=zone)
    end = datetime(year + month // 12, month % 12 + 1, 1, tzinfo=zone)
    return posts.filter(published_at__gte=start, published_at__lt=end)
