"""The lists of posts and topics that one viewer finds, all asked through `visible_to`.

Counting takes time in proportion to the site, so answers are kept until a post changes.
"""

import sys
import time
from collections.abc import Callable, Hashable, Iterable, Sequence
from datetime import date
from typing import Any, TypeVar

from django.contrib.auth.models import AnonymousUser
from django.db.models import Count, F
from django.db.models.functions import Coalesce
from django.utils import timezone

from blogrec.accounts.models import User, Viewer
from blogrec.blog.archive import count_months
from blogrec.blog.models import Category, Post, PostQuerySet, Tag
from blogrec.blog.site_state import SiteState, site_state
from blogrec.core.bulk import fetch_rows
from blogrec.core.languages import Language, reader_language
from blogrec.core.memo import Memo
from blogrec.friends.rules import ties_of

T = TypeVar("T")
L = TypeVar("L", Category, Tag)

# Changes made behind the site's back show within this time.
_KEPT_SECONDS = 600


def _size_of(answer: Any) -> int:
    return 1000 + sys.getsizeof(answer) + 600 * (len(answer) if isinstance(answer, list) else 0)


_answers: Memo[Any] = Memo(32 * 2**20, _size_of)


class Sliced(Sequence[T]):
    """For a paginator: counts on request, and loads only the slice that is asked for."""

    def __init__(self, count: Callable[[], int], cut: Callable[[int, int], list[T]]) -> None:
        self._count, self._cut = count, cut

    def __len__(self) -> int:
        return self._count()

    def __getitem__(self, index: Any) -> Any:
        if not isinstance(index, slice):
            return self._cut(index, index + 1)[0]
        return self._cut(index.start or 0, len(self) if index.stop is None else index.stop)


class Lists:
    def __init__(self, viewer: Viewer, state: SiteState | None = None) -> None:
        self._key: Hashable = (state or site_state()).stamp, time.monotonic() // _KEPT_SECONDS
        # Most accounts see just what guests see, and share their answers.
        self._viewer: Viewer = AnonymousUser()
        if isinstance(viewer, User):
            blocked, friends = ties_of(viewer)
            close = self.kept("friends-only authors", _friends_only_authors)
            if blocked or viewer.pk in close or not close.isdisjoint(friends):
                self._viewer = viewer
                self._key = self._key, viewer.pk, viewer.is_moderator, blocked, friends

    def newest(self, **only: Any) -> Sequence[int]:
        """Ids, of all posts or those of one `author`, `category`, `tag`, `month` or `language`.

        Of a translated post it gives the reader's version, unless `prefer` is empty.
        `among` and `without` take ids, and cut the list in two.
        """
        only = {"prefer": self._preferred()} | only

        def cut(start: int, stop: int) -> list[int]:
            def load() -> list[int]:
                ids = self._posts(**only).newest_first().values_list("pk", flat=True)
                return list(ids[start:stop])

            return self.kept(("newest", start, stop, *only.items()), load)

        return Sliced(lambda: self._count(only), cut)

    def hottest(self, **only: Any) -> Sequence[int]:
        """As `newest`, but never kept, since every like moves it."""
        only = {"prefer": self._preferred()} | only
        return Sliced(lambda: self._count(only), self._posts(**only).hottest_ids)

    def categories(self) -> list[Category]:
        """Those in use, by name, each with its `post_count`."""
        return self.kept(
            "categories", lambda: _in_use(Category.objects.all(), self.category_counts())
        )

    def tags(self) -> Sequence[Tag]:
        """Those in use, each with its `post_count`: the most used first, then the oldest."""
        counts = self.tag_counts()

        def cut(start: int, stop: int) -> list[Tag]:
            def load() -> list[Tag]:
                tags = Tag.objects.filter(pk__in=list(counts)[start:stop]).order_by("pk")
                return sorted(_in_use(tags, counts), key=lambda tag: -tag.post_count)

            return self.kept(("tags", start, stop), load)

        return Sliced(counts.__len__, cut)

    def category_counts(self) -> dict[int, int]:
        # As an expression, or SQLite would follow the category's index and read every long row.
        category = Coalesce("category", 0, output_field=Category._meta.pk)
        return self.kept("category counts", lambda: self._count_by(category))

    def tag_counts(self) -> dict[int, int]:
        return self.kept("tag counts", lambda: self._count_by("tags"))

    def is_bilingual(self) -> bool:
        return self.kept(
            "is bilingual", lambda: all(self._posts(language=each).exists() for each in Language)
        )

    def months(self, language: str = "") -> list[tuple[date, int]]:
        """Those with posts and how many, newest first."""
        prefer = self._preferred()

        def count() -> list[tuple[date, int]]:
            posts = self._posts(language=language, prefer=prefer).exclude(published_at=None)
            return count_months(
                sorted(at for (at,) in fetch_rows(posts.values_list("published_at")))
            )

        return self.kept(("months", language, prefer), count)

    def kept(self, question: Hashable, answer: Callable[[], T]) -> T:
        """The answer, until a post or the site changes. Viewers who see the same share it."""
        return _answers.get_or_make((self._key, timezone.get_default_timezone(), question), answer)

    def _count(self, only: dict[str, Any]) -> int:
        asked = {name: value for name, value in only.items() if value and name != "prefer"}
        # The sidebar has counted these already.
        if only["prefer"] == self._preferred() and asked.keys() in ({"category"}, {"tag"}):
            counts = self.tag_counts() if "tag" in asked else self.category_counts()
            return counts.get(next(iter(asked.values())), 0)
        return self.kept(("count", *only.items()), lambda: self._posts(**only).count())

    def _count_by(self, label: str | Coalesce) -> dict[int, int]:
        """The most used first. A label's list shows one version of a post, so that counts once."""
        once = Count(Coalesce("translation_group", -F("id")), distinct=True)
        rows = (
            self._posts().values_list(label).annotate(n=once if self._preferred() else Count("*"))
        )
        return dict(sorted((row for row in rows if row[0]), key=lambda row: (-row[1], row[0])))

    def _preferred(self) -> str:
        """Empty on a site with no translations, which spares its lists a subquery."""

        def has_translations() -> bool:
            return Post.objects.filter(translation_group__isnull=False).exists()

        return reader_language() if self.kept("has translations", has_translations) else ""

    def _posts(
        self,
        *,
        tag: int | None = None,
        month: date | None = None,
        language: str = "",
        prefer: str = "",
        among: tuple[int, ...] = (),
        without: tuple[int, ...] = (),
        **author_or_category: int,
    ) -> PostQuerySet:
        posts = Post.objects.listed_for(self._viewer).filter(**author_or_category)
        posts = (posts.filter(tags=tag) if tag else posts).in_language(language)
        posts = posts.one_version(prefer) if prefer else posts
        posts = posts.filter(pk__in=among) if among else posts.exclude(pk__in=without)
        # Last, so that the months are the whole list cut in pieces.
        return posts.in_month(month) if month else posts


def _friends_only_authors() -> frozenset[int | None]:
    posts = Post.objects.filter(status=Post.Status.FRIENDS)
    return frozenset(posts.values_list("author", flat=True))


def _in_use(labels: Iterable[L], counts: dict[int, int]) -> list[L]:
    in_use = [label for label in labels if label.pk in counts]
    for label in in_use:
        label.post_count = counts[label.pk]
    return in_use
