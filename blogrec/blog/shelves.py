"""A viewer's lists of posts and topics, cut from the catalog."""

from collections.abc import Sequence
from datetime import UTC, date, datetime
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from django.db.models import QuerySet, Value
from django.utils import timezone

from blogrec.accounts.models import User, Viewer
from blogrec.blog import catalog, heat
from blogrec.blog.archive import month_bounds
from blogrec.blog.models import Category, Post, Tag
from blogrec.blog.pulse import Pulse, take_pulse
from blogrec.core.compiled import compiled
from blogrec.core.languages import Language, reader_language
from blogrec.core.memo import Memo
from blogrec.friends.models import Block, Friendship

L = TypeVar("L", Category, Tag)

# This far down, hot lists follow every like. Below, heat is as old as the catalog.
LIVE_HEAT_DEPTH = 100

_shelves: Memo["Shelf"] = Memo(48 * 2**20, lambda shelf: shelf.size)


def shelf_for(viewer: Viewer, pulse: Pulse | None = None) -> "Shelf":
    """Viewers with no blocks and no friends-only posts to read share the guests' shelf."""
    known = catalog.current(pulse or take_pulse())
    blocked: frozenset[int] = frozenset()
    friends: frozenset[int] = frozenset()
    if isinstance(viewer, User):
        ties = _ties(viewer, with_friends=bool(known.friends_only_authors))
        if not viewer.is_moderator:
            blocked = frozenset(person for person, is_friend in ties if not is_friend)
        close = (person for person, is_friend in ties if is_friend)
        friends = known.friends_only_authors & {viewer.pk, *close}
    scheduled = known.scheduled_count()
    key = (known.pulse, known.loaded_at, scheduled, blocked, friends)
    return _shelves.get_or_make(key, lambda: Shelf(key, known, scheduled, blocked, friends))


@compiled
def _ties(viewer: User, *, with_friends: bool) -> QuerySet[Any, Any]:
    """People, and whether each is a friend or else blocked, either way."""
    blocks, friendships = Block.objects.order_by(), Friendship.objects.accepted().order_by()
    ties: list[QuerySet[Any, Any]] = [
        blocks.filter(user=viewer).values_list("blocked", Value(0)),
        blocks.filter(blocked=viewer).values_list("user", Value(0)),
    ]
    if with_friends:
        ties.append(friendships.filter(low=viewer).values_list("high", Value(1)))
        ties.append(friendships.filter(high=viewer).values_list("low", Value(1)))
    return ties[0].union(*ties[1:], all=True)


class Shelf:
    def __init__(
        self,
        key: Any,
        known: catalog.Catalog,
        scheduled: int,
        blocked: frozenset[int],
        friends: frozenset[int],
    ) -> None:
        self.key, self._links = key, known.links
        posts = known.posts[scheduled:]
        is_open = posts["is_public"] | np.isin(posts["author"], list(friends))
        self._posts = posts[is_open & ~np.isin(posts["author"], list(blocked))]
        self._lists: Memo[np.ndarray] = Memo(4 * self._posts["id"].nbytes + 2**16, self._size_of)
        self._labels: Memo[list[Any]] = Memo(5000, lambda labels: len(labels) + 1)
        # With the links and the lists that it may come to hold.
        self.size: int = 2 * self._posts.nbytes + known.links.nbytes + 2**20

    def newest(self, **only: Any) -> np.ndarray:
        """Ids, of all posts or those of one `author`, `category`, `tag`, `month` or `language`.

        Of a translated post it gives the reader's version, unless `prefer` is empty.
        """
        only = {"prefer": self._preferred()} | only
        key = ("newest", timezone.get_default_timezone(), *only.items())
        return self._lists.get_or_make(key, lambda: self._select(**only)["id"].copy())

    def hottest(
        self, viewer: Viewer, category: int | None = None, language: str = ""
    ) -> Sequence[int]:
        prefer = self._preferred()

        def by_heat() -> np.ndarray:
            posts = self._select(category=category, language=language, prefer=prefer)
            heats = posts["heat"] + np.isinf(posts["time"]) * heat.freshness(timezone.now())
            return posts["id"][np.lexsort((-posts["id"], -heats))]

        has_undated = bool(len(self._posts)) and self._posts["time"][-1] == -np.inf
        ids = self._lists.get_or_make(("hottest", category, language, prefer), by_heat)
        return _Hottest(ids, viewer, category, language, prefer, has_undated)

    def categories(self) -> list[Category]:
        """Those in use, by name, each with its `post_count`."""

        def load() -> list[Category]:
            return _counted(Category.objects.order_by("folded_name"), self.category_counts)

        return self._labels.get_or_make("categories", load)

    def tags(self) -> Sequence[Tag]:
        """Those in use, each with its `post_count`: the most used first, then the oldest."""
        return _Tags(self.tag_counts, self._labels)

    @cached_property
    def category_counts(self) -> dict[int, int]:
        return self._count_once(self._posts, self._posts["category"])

    @cached_property
    def tag_counts(self) -> dict[int, int]:
        links = self._links[np.isin(self._links["post"], self._posts["id"])]
        if not self._has_translations:
            return _counts(links["tag"])
        by_id = self._posts[np.argsort(self._posts["id"])]
        return self._count_once(by_id[np.searchsorted(by_id["id"], links["post"])], links["tag"])

    @cached_property
    def is_bilingual(self) -> bool:
        return 0 < int(self._posts["is_chinese"].sum()) < len(self._posts)

    def months(self, language: str = "") -> list[tuple[date, int]]:
        """Those with posts and how many, newest first."""
        zone, prefer = timezone.get_default_timezone(), self._preferred()

        def count() -> list[tuple[date, int]]:
            ages, months, place = -self._select(language=language, prefer=prefer)["time"], [], 0
            while place < len(ages) and ages[place] < np.inf:
                newest = datetime.fromtimestamp(-ages[place], UTC).astimezone(zone).date()
                end = int(np.searchsorted(ages, -month_bounds(newest)[0].timestamp(), "right"))
                months.append((newest.replace(day=1), end - place))
                place = max(end, place + 1)
            return months

        return self._labels.get_or_make(("months", zone, language, prefer), count)

    @cached_property
    def _has_translations(self) -> bool:
        return bool(self._posts["group"].any())

    def _preferred(self) -> str:
        return reader_language() if self._has_translations else ""

    @staticmethod
    def _count_once(posts: np.ndarray, labels: np.ndarray) -> dict[int, int]:
        """Whichever version a label's list shows, it shows one, so any language will do."""
        return _counts(labels[~_is_repeat(posts, Language.ENGLISH, labels)])

    def _select(
        self,
        author: int | None = None,
        category: int | None = None,
        tag: int | None = None,
        month: date | None = None,
        language: str = "",
        prefer: str = "",
    ) -> np.ndarray:
        posts = self._posts
        if author:
            posts = posts[posts["author"] == author]
        if category:
            posts = posts[posts["category"] == category]
        if tag:
            posts = posts[np.isin(posts["id"], self._links["post"][self._links["tag"] == tag])]
        if language:
            posts = posts[posts["is_chinese"] == (language == Language.CHINESE)]
        if prefer:
            posts = posts[~_is_repeat(posts, prefer)]
        # Last, so that the months are the whole list cut in pieces.
        if month:
            start, end = (bound.timestamp() for bound in month_bounds(month))
            posts = posts[(posts["time"] >= start) & (posts["time"] < end)]
        return posts

    @staticmethod
    def _size_of(ids: np.ndarray) -> int:
        return ids.nbytes + 500


def _is_repeat(posts: np.ndarray, language: str, labels: np.ndarray | None = None) -> np.ndarray:
    """Marks the posts that are there in the language too, under the same label if each has one."""
    linked = np.flatnonzero(posts["group"])
    keys = np.unique(posts["group"][linked], return_inverse=True)[1]
    if labels is not None:
        keys = keys + labels[linked] * len(linked)
    is_wanted = posts["is_chinese"][linked] == (language == Language.CHINESE)
    is_repeat = np.zeros(len(posts), bool)
    is_repeat[linked] = ~is_wanted & np.isin(keys, keys[is_wanted])
    return is_repeat


def _counts(ids: np.ndarray) -> dict[int, int]:
    """The most frequent first."""
    values, counts = np.unique(ids[ids > 0], return_counts=True)
    order = np.argsort(-counts, kind="stable")
    return dict(zip(values[order].tolist(), counts[order].tolist(), strict=True))


def _counted(labels: QuerySet[L], counts: dict[int, int]) -> list[L]:
    in_use = [label for label in labels if label.pk in counts]
    for label in in_use:
        label.post_count = counts[label.pk]
    return in_use


class _Tags(Sequence[Tag]):
    """Loads only the slice that is asked for."""

    def __init__(self, counts: dict[int, int], loaded: Memo[list[Any]]) -> None:
        self._counts, self._loaded = counts, loaded

    def __len__(self) -> int:
        return len(self._counts)

    def __getitem__(self, index: Any) -> Any:
        if not isinstance(index, slice):
            return self[index : index + 1 or None][0]

        def load() -> list[Tag]:
            tags = Tag.objects.filter(pk__in=list(self._counts)[index]).order_by("pk")
            return sorted(_counted(tags, self._counts), key=lambda tag: -tag.post_count)

        return self._loaded.get_or_make(index.indices(len(self)), load)


class _Hottest(Sequence[int]):
    def __init__(
        self,
        ids: np.ndarray,
        viewer: Viewer,
        category: int | None,
        language: str,
        prefer: str,
        has_undated: bool,
    ) -> None:
        self._ids, self._viewer, self._category = ids, viewer, category
        self._language, self._prefer, self._has_undated = language, prefer, has_undated

    def __len__(self) -> int:
        return len(self._ids)

    def __getitem__(self, index: Any) -> Any:
        if not isinstance(index, slice):
            return self[index : index + 1 or None][0]
        stop = index.indices(len(self))[1]
        if not 0 < stop <= LIVE_HEAT_DEPTH:
            return self._ids[index].tolist()
        now, heats = timezone.now(), []
        for undated in {False, bool(self._has_undated)}:
            rows = _by_heat(
                self._viewer,
                now,
                self._category,
                language=self._language,
                prefer=self._prefer,
                undated=undated,
                limit=stop,
            )
            # An undated post has no age, so it counts as published this instant.
            heats += [(value + undated * heat.freshness(now), post) for value, post in rows]
        return [post for _, post in sorted(heats, reverse=True)[index]]


@compiled
def _by_heat(
    viewer: Viewer,
    now: datetime,
    category: int | None,
    *,
    language: str,
    prefer: str,
    undated: bool,
    limit: int,
) -> QuerySet[Post, Any]:
    """One short walk down an index."""
    posts = Post.objects.visible_to(viewer, now=now).filter(is_page=False)
    if category:
        posts = posts.filter(category=category)
    posts = posts.in_language(language)
    return (posts.one_version(prefer) if prefer else posts).heat_walk(undated=undated)[:limit]
