"""The one ranking behind pages, the API and commands."""

from collections.abc import Collection, Sequence
from functools import cached_property, partial
from itertools import chain, zip_longest
from typing import Any

import numpy as np
from django.db.models import QuerySet

from blogrec.behavior.readers import Reader
from blogrec.blog.models import Post, PostQuerySet
from blogrec.blog.queries import hottest_ids
from blogrec.core.compiled import compiled
from blogrec.follows.models import Follow
from hadoop.kernels.algorithms import ALGORITHMS, Pick
from hadoop.kernels.ranking import CONTENT, History, best_of
from recommend.arranging import FOLLOWED, HOT, UNTRIED, arrange
from recommend.eligible import eligible_authors, eligible_posts
from recommend.history import history_of
from recommend.item_cf import ItemCF
from recommend.stored import LiveResults

SAME_READERS, SAME_WORDS = "related", "same-words"
# The same for every length of list, so that a short list is the start of a long one.
CANDIDATES = 150
_NEWCOMER_BELOW_POSTS = 5
_RESERVED_CANDIDATES = 40
_LEAST_COSINE = 0.1


class Ranker:
    def __init__(self, reader: Reader, results: LiveResults | None = None) -> None:
        self.reader, self.results = reader, results or LiveResults()
        # Of the candidates that passed the filter.
        self._authors: dict[int, int | None] = {}

    def for_reader(self, limit: int, leave_out: Collection[int] = ()) -> list[Pick]:
        """Best first. Posts that only fill up the list score 0."""
        algorithm = self.results.algorithm
        if algorithm == "item-cf":
            return self._filled(self._item_cf.for_reader(self.reader), limit, leave_out)[:limit]
        picks = ALGORITHMS[algorithm](self.results.model, self.history, max(CANDIDATES, limit))
        topics, new = (
            (self._followed(), self.results.untried) if algorithm == "default" else ([], [])
        )
        ranked = self._filled(picks, limit, leave_out, also_check=[*topics, *new])
        followed = [Pick(post, 0.0, FOLLOWED) for post in topics if post in self._authors]
        untried = self._closest_and_newest([post for post in new if post in self._authors])
        is_newcomer = len(self.history.posts) < _NEWCOMER_BELOW_POSTS
        lay_out = partial(arrange, followed=followed, untried=untried, is_newcomer=is_newcomer)
        laid, overran = lay_out(ranked, self._authors, limit)
        if overran and (others := self._hot(limit, leave_out, overran)):
            laid, _ = lay_out(ranked + others, self._authors, limit)
        return laid

    def like_post(self, post_id: int, limit: int) -> list[Pick]:
        """By the cosine of ALS factors, then by content."""
        if self.results.algorithm == "item-cf":
            picks = [Pick(*pair, SAME_READERS) for pair in self._item_cf.like_post(post_id)]
        else:
            factors = self.results.model.factors
            cosines = factors.like_post(post_id) if factors else np.zeros(1)
            close = best_of(cosines * (cosines > _LEAST_COSINE), _RESERVED_CANDIDATES)
            picks = [Pick(post, float(cosines[post]), SAME_READERS) for post in close.tolist()]
            edges = self.results.neighbors(CONTENT, np.array([post_id]))
            by_words = zip(edges["post"].tolist(), edges["score"].tolist(), strict=True)
            picks += [Pick(*pair, SAME_WORDS) for pair in sorted(by_words, key=lambda p: -p[1])]
        return self._filled(picks, limit, [post_id])[:limit]

    def knows_nothing(self) -> bool:
        return not len(self.history.posts) and not any(self.follows.values())

    def explained(self, picks: Sequence[Pick]) -> Sequence[Pick]:
        """item-cf stores no causes, so it finds them for the posts that are shown."""
        is_item_cf = self.results.algorithm == "item-cf"
        return self._item_cf.explained(self.reader, picks) if is_item_cf else picks

    @cached_property
    def allowed(self) -> PostQuerySet:
        return eligible_posts(self.reader)

    @cached_property
    def history(self) -> History:
        return history_of(self.reader)

    @cached_property
    def follows(self) -> dict[str, set[int]]:
        """The ids followed, under `category`, `tags` and `author`."""
        user = self.reader.viewer.pk
        rows = _follows(user) if user else []
        return {
            field: {target for row in rows if (target := row[column])}
            for column, field in enumerate(["category", "tags", "author"])
        }

    @cached_property
    def _item_cf(self) -> ItemCF:
        return ItemCF(self.results.parts.get("item-cf"))

    def _filled(
        self,
        picks: Sequence[Pick],
        limit: int,
        leave_out: Collection[int],
        also_check: Sequence[int] = (),
    ) -> list[Pick]:
        """The eligible picks, each once, and enough of the hot list to reach the limit."""
        first = {pick.post: pick for pick in reversed(picks)}
        self._authors = eligible_authors(self.reader, {*first, *also_check}.difference(leave_out))
        kept = [pick for pick in picks if pick.post in self._authors and first[pick.post] is pick]
        if len(kept) < limit:
            kept += self._hot(limit - len(kept), [*leave_out, *(pick.post for pick in kept)])
        return kept

    def _hot(
        self, count: int, but_posts: Collection[int], but_authors: Collection[int] = ()
    ) -> list[Pick]:
        posts = self.allowed.exclude(pk__in=but_posts).exclude(author__in=but_authors)
        ids = hottest_ids(posts, count)
        self._authors |= dict(Post.objects.filter(pk__in=ids).values_list("pk", "author"))
        return [Pick(post, 0.0, HOT) for post in ids]

    def _followed(self) -> list[int]:
        """Recent posts of what the reader follows: the newest and the hottest by turns."""
        orders = []
        for field, ids in self.follows.items():
            if ids:
                recent = self.allowed.filter(**{f"{field}__in": ids}).newest_first()
                rows = list(recent.values_list("pk", "heat")[:_RESERVED_CANDIDATES])
                orders += [rows, sorted(rows, key=lambda row: -row[1])]
        return [row[0] for row in chain(*zip_longest(*orders)) if row]

    def _closest_and_newest(self, untried: list[int]) -> list[Pick]:
        """By turns, so that a post like none the reader knows has its chance too."""
        edges = self.results.neighbors(CONTENT, self.history.posts)
        closeness = np.bincount(edges["post"], edges["score"], max(untried, default=0) + 1)
        closest = sorted(untried, key=lambda post: -closeness[post])
        return [Pick(post, 0.0, UNTRIED) for post in chain(*zip(closest, untried, strict=True))]


@compiled
def _follows(user: int) -> QuerySet[Follow, Any]:
    return Follow.objects.filter(user=user).values_list("category", "tag", "author")
