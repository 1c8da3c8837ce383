"""What the live site may offer one reader, and in which languages."""

from collections.abc import Collection, Iterable, Sequence
from datetime import datetime
from functools import cached_property
from itertools import chain, zip_longest
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from blogrec.accounts.models import ALL_LANGUAGES, User, Viewer
from blogrec.behavior.readers import Reader
from blogrec.blog import heat
from blogrec.blog.models import Post, PostQuerySet
from blogrec.core.compiled import compiled, padded
from blogrec.core.languages import reader_language
from blogrec.follows.models import Follow
from hadoop.ranking.history import History
from hadoop.ranking.languages import POSTS_JUDGED, Languages
from hadoop.ranking.offer import Origin
from recommend.eligible import eligible_at, eligible_origins, eligible_posts, guest_of
from recommend.stored import LiveResults

_RECENT_OF_FOLLOWED = 40


class LiveOffer:
    def __init__(self, reader: Reader, results: LiveResults) -> None:
        self._reader, self._results = reader, results

    def among(self, posts: Collection[int]) -> dict[int, Origin]:
        return eligible_origins(self._reader, posts) if posts else {}

    def hottest(
        self,
        count: int,
        languages: Languages,
        but_posts: Collection[int],
        but_authors: Collection[int],
    ) -> dict[int, Origin]:
        but = padded(but_posts, 128), padded(but_authors)

        def read(era: heat.Era, count: int) -> Iterable[tuple[Any, ...]]:
            return self._by_heat(
                *but, era=era, count=count, first=languages.first, wanted=languages.wanted
            )

        ids = heat.hot_order(read, 0, count)
        origins = self.among(ids)
        return {
            post: origins[post]
            for post in ids
            if post in origins and origins[post].suits(languages)
        }

    def followed(self) -> Sequence[int]:
        """The newest and the hottest by turns."""
        orders = []
        for field, ids in self.follows.items():
            if ids:
                recent = self._allowed.filter(**{f"{field}__in": ids}).newest_first()
                rows = list(recent.values_list("pk", "heat")[:_RECENT_OF_FOLLOWED])
                orders += [rows, sorted(rows, key=lambda row: -row[1])]
        return [row[0] for row in chain(*zip_longest(*orders)) if row]

    def untried(self) -> Sequence[int]:
        return self._results.untried

    @cached_property
    def follows(self) -> dict[str, set[int]]:
        """The ids followed, under `category`, `tags` and `author`."""
        user = self._reader.viewer.pk
        rows = _follows(user) if user and self._reader.is_personalized else []
        return {
            field: {target for row in rows if (target := row[column])}
            for column, field in enumerate(["category", "tags", "author"])
        }

    def _by_heat(self, *but: list[int], **asked: Any) -> Iterable[tuple[Any, ...]]:
        return _hottest(self._reader.viewer, guest_of(self._reader), timezone.now(), *but, **asked)

    @cached_property
    def _allowed(self) -> PostQuerySet:
        return eligible_posts(self._reader)


def languages_of(reader: Reader, history: History) -> Languages:
    """Those they chose, or else those they read, or else that of their interface."""
    user = reader.viewer if isinstance(reader.viewer, User) else None
    choice, interface = (user.suggestion_language, user.language) if user else ("", "")
    if choice == ALL_LANGUAGES:
        return Languages(interface or reader_language(), is_chosen=True)
    if choice:
        return Languages(choice, frozenset([choice]), is_firm=True, is_chosen=True)
    if latest := history.posts[:POSTS_JUDGED].tolist():
        return Languages.read([language for (language,) in _languages(padded(latest))])
    return Languages.read([interface]) if interface else Languages(reader_language())


def hottest_of(
    posts: PostQuerySet,
    but_posts: list[int],
    but_authors: list[int],
    *,
    era: heat.Era,
    count: int,
    first: str,
    wanted: frozenset[str] | None,
) -> QuerySet[Post, Any]:
    posts = posts.exclude(pk__in=but_posts).exclude(author__in=but_authors)
    posts = posts.filter(language__in=sorted(wanted)) if wanted else posts
    return posts.one_version(first).by_heat(era, count)


@compiled
def _hottest(
    viewer: Viewer, guest: str, now: datetime, *but: list[int], **asked: Any
) -> QuerySet[Post, Any]:
    return hottest_of(eligible_at(viewer, guest, now), *but, **asked)


@compiled
def _follows(user: int) -> QuerySet[Follow, Any]:
    return Follow.objects.filter(user=user).values_list("category", "tag", "author")


@compiled
def _languages(posts: list[int]) -> QuerySet[Post, Any]:
    return Post.objects.filter(pk__in=posts).values_list("language")
