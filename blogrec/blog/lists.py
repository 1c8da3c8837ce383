"""The lists of posts and topics that one viewer finds, all asked through `visible_to`.

Counting takes time in proportion to the site, so answers are kept until a post changes.
"""

import sys
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from datetime import UTC, date, datetime
from functools import partial
from itertools import islice
from operator import itemgetter
from typing import Any, NamedTuple, TypeVar

from django.contrib.auth.models import AnonymousUser
from django.db.models import Count, F, Q, QuerySet
from django.db.models.functions import Coalesce
from django.utils import timezone

from blogrec.accounts.models import User, Viewer
from blogrec.blog import heat
from blogrec.blog.archive import count_months
from blogrec.blog.models import Category, Post, PostQuerySet, Tag
from blogrec.blog.site_state import SiteState, site_state
from blogrec.core.bulk import fetch_rows
from blogrec.core.compiled import Rows, compiled
from blogrec.core.languages import Language, reader_language
from blogrec.core.memo import Memo
from blogrec.friends.rules import ties_of

T = TypeVar("T")
L = TypeVar("L", Category, Tag)

# Changes made behind the site's back show within this time.
_KEPT_SECONDS = 600
# With more posts changed lately or translated, a save has all counted again.
_MOST_APART = 900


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


class _Parts(NamedTuple):
    """The posts in two. The settled ones are as they were while `last_id` and `changed` are."""

    settled: Q
    others: Q
    last_id: int
    changed: Hashable


class Lists:
    def __init__(self, viewer: Viewer, state: SiteState | None = None) -> None:
        self._state, self._period = (
            state or site_state(),
            int(timezone.now().timestamp()) // _KEPT_SECONDS,
        )
        # Most accounts see just what guests see, and share their answers.
        self._viewer: Viewer = AnonymousUser()
        self._sight: Hashable = None
        if isinstance(viewer, User):
            blocked, friends = ties_of(viewer)
            close = self._counted("friends-only authors", _friends_only_authors)
            if blocked or viewer.pk in close or not close.keys().isdisjoint(friends):
                self._viewer = viewer
                self._sight = viewer.pk, viewer.is_moderator, blocked, friends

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

        def read(era: heat.Era, count: int) -> Iterable[tuple[Any, ...]]:
            # Only the lists that have a page are compiled.
            if only.keys() - {"category", "language", "prefer"}:
                return self._posts(**only).by_heat(era, count)
            languages = {"prefer": only["prefer"], "language": only.get("language", "")}
            who = self._viewer, timezone.now(), only.get("category")
            return _hottest(*who, era=era, count=count, **languages)

        return Sliced(lambda: self._count(only), partial(heat.hot_order, read))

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
                tags = Tag.objects.filter(pk__in=list(islice(counts, start, stop))).order_by("pk")
                return sorted(_in_use(tags, counts), key=lambda tag: -tag.post_count)

            return self.kept(("tags", start, stop), load)

        return Sliced(counts.__len__, cut)

    def category_counts(self) -> dict[int, int]:
        # As an expression, or SQLite would follow the category's index and read every long row.
        category = Coalesce("category", 0, output_field=Category._meta.pk)
        return self._count_by("category counts", category)

    def tag_counts(self) -> dict[int, int]:
        return self._count_by("tag counts", "tags")

    def is_bilingual(self) -> bool:
        def found(some: Q) -> Rows:
            posts = self._posts().filter(some)
            return [(each, 1) for each in Language if posts.in_language(each).exists()]

        return len(self._counted("languages", found)) == len(Language)

    def months(self, language: str = "") -> list[tuple[date, int]]:
        """Those with posts and how many, newest first."""
        prefer = self._preferred()

        def count(some: Q) -> Rows:
            posts = self._posts(language=language, prefer=prefer).filter(some)
            dates = fetch_rows(posts.exclude(published_at=None).values_list("published_at"))
            return count_months(sorted(at for (at,) in dates))

        return sorted(self._counted(("months", language, prefer), count).items(), reverse=True)

    def kept(self, question: Hashable, answer: Callable[[], T]) -> T:
        """The answer, until a post or the site changes. Viewers who see the same share it."""
        return self._kept_while(self._state.stamp, question, answer)

    def _kept_while(self, state: Hashable, question: Hashable, answer: Callable[[], T]) -> T:
        key = state, self._period, self._sight, timezone.get_default_timezone(), question
        return _answers.get_or_make(key, answer)

    def _counted(self, question: Hashable, count: Callable[[Q], Rows]) -> dict[Any, int]:
        """Sums of `count`, which gives pairs of a name and a number for some of the posts.

        A save has only the lately changed posts counted again, unless it makes an old one such.
        The largest come first, then the lowest names.
        """

        def add_up() -> dict[Any, int]:
            parts = self.kept("parts", self._parts)
            fixed = self._state.site.edition, self._state.next_due, parts.last_id, parts.changed
            settled: dict[Any, int] = self._kept_while(
                fixed, question, lambda: dict(count(parts.settled))
            )
            sums = Counter(settled)
            sums.update(dict(count(parts.others)) if parts.others else {})
            return dict(sorted(sorted(sums.items()), key=itemgetter(1), reverse=True))

        return self.kept(question, add_up)

    def _parts(self) -> "_Parts":
        # From a period earlier, since a save may commit long after its time.
        since = datetime.fromtimestamp((self._period - 1) * _KEPT_SECONDS, UTC)
        lately = {pk for (pk,) in _changed_since(since)}
        # Versions of a post count once together, so they must be in the same part.
        versions = {pk for (pk,) in _translated()}
        if len(apart := lately | versions) > _MOST_APART:
            return _Parts(Q(), Q(), 0, self._state.stamp)
        last_id = max({pk for (pk,) in _last_ids()} - apart, default=0)
        changed = frozenset(pk for pk in apart if pk < last_id)
        others = Q(pk__in=sorted(apart)) if apart else Q()
        return _Parts(Q(pk__lte=last_id) & ~Q(pk__in=sorted(changed)), others, last_id, changed)

    def _count(self, only: dict[str, Any]) -> int:
        asked = {name: value for name, value in only.items() if value and name != "prefer"}
        # The sidebar has counted these already.
        if only["prefer"] == self._preferred() and asked.keys() in ({"category"}, {"tag"}):
            counts = self.tag_counts() if "tag" in asked else self.category_counts()
            return counts.get(next(iter(asked.values())), 0)
        if asked.keys() - {"language"}:
            return self.kept(("count", *only.items()), lambda: self._posts(**only).count())

        def count(some: Q) -> Rows:
            return [("all", self._posts(**only).filter(some).count())]

        return self._counted(("count", only["prefer"], only.get("language", "")), count)["all"]

    def _count_by(self, question: str, label: str | Coalesce) -> dict[int, int]:
        """The most used first. A label's list shows one version of a post, so that counts once."""

        def count(some: Q) -> Rows:
            once = Count(Coalesce("translation_group", -F("id")), distinct=True)
            labels = self._posts().filter(some).values_list(label)
            rows = labels.annotate(n=once if self._preferred() else Count("*"))
            return [row for row in rows if row[0]]

        return self._counted(question, count)

    def _preferred(self) -> str:
        """Empty on a site with no translations, which spares its lists a subquery."""

        def has_translations() -> bool:
            return Post.objects.filter(translation_group__isnull=False).exists()

        return reader_language() if self.kept("has translations", has_translations) else ""

    def _posts(self, **only: Any) -> PostQuerySet:
        return _narrowed(Post.objects.listed_for(self._viewer), **only)


def _narrowed(
    posts: PostQuerySet,
    *,
    tag: int | None = None,
    month: date | None = None,
    language: str = "",
    prefer: str = "",
    among: tuple[int, ...] = (),
    without: tuple[int, ...] = (),
    **author_or_category: int,
) -> PostQuerySet:
    posts = posts.filter(**author_or_category)
    posts = (posts.filter(tags=tag) if tag else posts).in_language(language)
    posts = posts.one_version(prefer) if prefer else posts
    posts = posts.filter(pk__in=among) if among else posts.exclude(pk__in=without)
    # Last, so that the months are the whole list cut in pieces.
    return posts.in_month(month) if month else posts


@compiled
def _hottest(
    viewer: Viewer, now: datetime, category: int | None, *, era: heat.Era, count: int, **only: Any
) -> QuerySet[Post, Any]:
    filed: dict[str, Any] = {"category": category} if category else {}
    return _narrowed(Post.objects.listed_for(viewer, now), **only, **filed).by_heat(era, count)


@compiled
def _changed_since(since: datetime) -> QuerySet[Post, Any]:
    return Post.objects.filter(updated_at__gte=since).values_list("pk")[: _MOST_APART + 1]


@compiled
def _translated() -> QuerySet[Post, Any]:
    return Post.objects.filter(translation_group__isnull=False).values_list("pk")[: _MOST_APART + 1]


@compiled
def _last_ids() -> QuerySet[Post, Any]:
    return Post.objects.order_by("-pk").values_list("pk")[: _MOST_APART + 1]


def _friends_only_authors(some: Q) -> Rows:
    posts = Post.objects.filter(some, status=Post.Status.FRIENDS, author__isnull=False)
    return [(author, 1) for author in posts.values_list("author", flat=True)]


def _in_use(labels: Iterable[L], counts: dict[int, int]) -> list[L]:
    in_use = [label for label in labels if label.pk in counts]
    for label in in_use:
        label.post_count = counts[label.pk]
    return in_use
