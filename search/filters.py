"""Narrowing results by label, author, language and date, and counting what each choice keeps."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import astuple, dataclass
from datetime import UTC, date, datetime, time
from typing import Any, NamedTuple

from django.utils import timezone

from blogrec.accounts.models import User
from blogrec.accounts.queries import meant_username
from blogrec.blog.models import Category, Post, PostQuerySet, Tag
from blogrec.core.bulk import fetch_rows
from blogrec.core.languages import Language
from search.visible import listed

CHOICES = 10


@dataclass(frozen=True)
class Filters:
    # Labels by slug or name, the author by username.
    category: str = ""
    tag: str = ""
    author: str = ""
    # As in Post.language.
    language: str = ""
    # Days of the site's time zone, both included.
    since: date | None = None
    until: date | None = None

    def __bool__(self) -> bool:
        return any(astuple(self))

    def narrow(self, posts: PostQuerySet) -> PostQuerySet:
        if self.category:
            posts = posts.filter(category=_label_called(Category, self.category))
        if self.tag:
            posts = posts.filter(tags=_label_called(Tag, self.tag))
        if self.author:
            posts = posts.filter(author__username=meant_username(self.author))
        if self.since:
            posts = posts.filter(published_at__gte=_moment(self.since, time.min))
        if self.until:
            posts = posts.filter(published_at__lte=_moment(self.until, time.max))
        return posts.in_language(self.language)


def _label_called(model: type[Category | Tag], text: str) -> int:
    """Its id, or 0, which no label has."""
    return label.pk if (label := model.objects.called(text)) else 0


def _moment(day: date, clock: time) -> datetime:
    # The calendar's first and last days would overflow on the way to UTC.
    day = min(max(day, date(1000, 1, 2)), date(9999, 12, 30))
    return timezone.make_aware(datetime.combine(day, clock))


class Choice(NamedTuple):
    value: str
    name: str
    posts: int


def count_choices(ids: Sequence[int]) -> dict[str, list[Choice]]:
    """The commonest languages, labels and authors, and the latest years, of posts already found."""
    found = listed(ids)
    posts = Post.objects.filter(pk__in=found).order_by()
    rows = fetch_rows(posts.values_list("category", "author", "language", "published_at"))
    tags = fetch_rows(Post.tags.through.objects.filter(post__in=found).values_list("tag"))
    zone = timezone.get_current_timezone()
    years = Counter(at.replace(tzinfo=UTC).astimezone(zone).year for *_, at in rows if at)
    latest_years = sorted(years.items(), reverse=True)[:CHOICES]
    languages = Counter(row[2] for row in rows).most_common()
    return {
        "language": [Choice(code, Language(code).label, count) for code, count in languages],
        "category": _commonest(Category.objects.values_list("pk", "slug", "name"), rows, 0),
        "tag": _commonest(Tag.objects.values_list("pk", "slug", "name"), tags, 0),
        "author": _commonest(User.objects.values_list("pk", "username", "nickname"), rows, 1),
        "year": [Choice(f"{year:04}", str(year), count) for year, count in latest_years],
    }


def _commonest(names: Any, rows: Sequence[tuple[Any, ...]], column: int) -> list[Choice]:
    counts = dict(Counter(row[column] for row in rows if row[column]).most_common(CHOICES))
    found = names.filter(pk__in=list(counts))
    choices = [Choice(value, name or value, counts[pk]) for pk, value, name in found]
    return sorted(choices, key=lambda choice: (-choice.posts, choice.name))
