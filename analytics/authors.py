"""How an author's posts were received over time. A reader counts once for each post and kind."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from django.db.models import Count, F, QuerySet
from django.utils.timezone import get_default_timezone

from analytics.periods import Period, Unit
from analytics.query import TrafficQuery
from blogrec.behavior.guest_totals import QUARTER, totals_between
from blogrec.behavior.models import Event, GuestEvent, Kind
from blogrec.blog.models import OldSlug, Post

MEASURES: dict[int, str] = {Kind.VIEW: "views", Kind.LIKE: "likes", Kind.FAVORITE: "favorites"}

Figures = dict[str, int]


@dataclass(frozen=True)
class Reception:
    totals: Figures
    # By each bucket's first day, or its time of day if the period goes by hour.
    series: dict[date, Figures]


def reception(posts: QuerySet[Post], period: Period) -> Reception:
    series = {bucket: _nothing() for bucket in _buckets(period)}
    totals, zone = _nothing(), get_default_timezone()
    counts: Counter[tuple[int, int]] = Counter()
    for events in _events(posts, period):
        # By quarters of an hour, so that the database needs to know no zones.
        quarters = events.values_list("kind", F("time") - F("time") % QUARTER)
        for kind, start, count in quarters.annotate(Count("pk")):
            counts[kind, int(start)] += count
    for _, kind, start, count in totals_between(posts, *_span(period)):
        counts[kind, start] += count
    for (kind, start), count in counts.items():
        moment = datetime.fromtimestamp(start, zone).replace(tzinfo=None)
        by_hour = period.unit == Unit.HOUR
        bucket = moment.replace(minute=0) if by_hour else period.bucket_of(moment.date())
        series[bucket][MEASURES[kind]] += count
        totals[MEASURES[kind]] += count
    return Reception(totals, series)


def top_posts(posts: QuerySet[Post], period: Period, most: int) -> list[tuple[Post, Figures]]:
    """The most viewed in the period."""
    found: dict[int, Counter[str]] = defaultdict(Counter)
    for events in _events(posts, period):
        for post_id, kind, count in events.values_list("post", "kind").annotate(Count("pk")):
            found[post_id][MEASURES[kind]] += count
    for post_id, kind, _, count in totals_between(posts, *_span(period)):
        found[post_id][MEASURES[kind]] += count
    best = sorted(found, key=lambda pk: [*(-found[pk][name] for name in MEASURES.values()), pk])
    by_id = posts.defer("body", "html", "toc").in_bulk(best[:most])
    return [(by_id[pk], _nothing() | found[pk]) for pk in best if pk in by_id]


def traffic_of(posts: QuerySet[Post], period: Period) -> TrafficQuery:
    """The views of these posts, under any name that they have had."""
    old = OldSlug.objects.filter(post__in=posts).values_list("slug", flat=True)
    slugs = [*posts.values_list("slug", flat=True), *old]
    return TrafficQuery(period, pages=[f"/posts/{slug}/" for slug in slugs])


def _nothing() -> Figures:
    return dict.fromkeys(MEASURES.values(), 0)


def _buckets(period: Period) -> Iterator[date]:
    for day in period.days():
        if period.unit == Unit.HOUR:
            yield from (datetime.combine(day, time(hour)) for hour in range(24))
        else:
            yield period.bucket_of(day)


def _span(period: Period) -> tuple[int, int]:
    start, end = (
        int(datetime.combine(day, time(), get_default_timezone()).timestamp())
        for day in (period.first, period.last + timedelta(1))
    )
    return start, end


def _events(posts: QuerySet[Post], period: Period) -> list[QuerySet[Event] | QuerySet[GuestEvent]]:
    start, end = _span(period)
    within = {"post__in": posts, "time__gte": start, "time__lt": end}
    return [Event.objects.filter(**within), GuestEvent.objects.filter(**within, is_counted=True)]
