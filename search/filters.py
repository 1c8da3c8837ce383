"""Narrowing results by label, author, language and date, and counting what each choice keeps."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import astuple, dataclass
from datetime import UTC, date, datetime, time
from operator import itemgetter
from typing import Any, NamedTuple

from django.db.models import QuerySet
from django.utils import timezone

from blogrec.accounts.models import User
from blogrec.accounts.queries import meant_username
from blogrec.blog.models import Category, Post, PostQuerySet, Tag
from blogrec.core.bulk import Column, columns_of, fetch_rows
from blogrec.core.compiled import compiled, padded
from blogrec.core.languages import Language
from search.visible import VisiblePosts, listed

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


def count_choices(visible: VisiblePosts, ids: Sequence[int]) -> dict[str, list[Choice]]:
    """The commonest languages, labels and authors, and the latest years, of posts already found."""
    rows = visible.facts(ids)
    categories, authors, languages = (Counter(map(itemgetter(n), rows)) for n in (1, 2, 3))
    years = sorted(_years([row[4] for row in rows if row[4]]).items(), reverse=True)[:CHOICES]
    links = Post.tags.through.objects.filter(post__in=listed(ids))
    (tags,) = columns_of(fetch_rows(links.values_list(Column("tag"))))
    return {
        "language": [Choice(code, Language(code).label, n) for code, n in languages.most_common()],
        "category": _commonest(Category, categories),
        "tag": _commonest(Tag, Counter(tags)),
        "author": _commonest(User, authors),
        "year": [Choice(f"{year:04}", str(year), count) for year, count in years],
    }


def _years(utc_times: list[str]) -> Counter[int]:
    """The time zone matters only around New Year."""
    zone = timezone.get_current_timezone()
    return Counter(
        datetime.fromisoformat(text).replace(tzinfo=UTC).astimezone(zone).year
        if text[5:10] in ("12-31", "01-01")
        else int(text[:4])
        for text in utc_times
    )


def _commonest(model: type[Category | Tag | User], posts: Counter[Any]) -> list[Choice]:
    del posts[None]
    counts = dict(posts.most_common(CHOICES))
    found = _names(padded(counts), model=model) if counts else []
    choices = [Choice(value, name or value, counts[pk]) for pk, value, name in found]
    return sorted(choices, key=lambda choice: (-choice.posts, choice.name))


@compiled
def _names(ids: list[int], *, model: type[Category | Tag | User]) -> QuerySet[Any, Any]:
    columns = ["username", "nickname"] if model is User else ["slug", "name"]
    return model._default_manager.filter(pk__in=ids).values_list("pk", *columns)
