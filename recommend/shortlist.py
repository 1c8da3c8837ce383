"""The site's ranking for one reader, over a few given posts such as the week's."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import cached_property
from typing import Any

from blogrec.behavior.readers import Reader
from blogrec.blog.models import PostQuerySet
from hadoop.ranking.offer import Origin
from recommend.eligible import eligible_posts
from recommend.offer import LiveOffer, hottest_of
from recommend.ranker import Ranker
from recommend.reasons import Suggestion
from recommend.serving import Suggestions
from recommend.stored import LiveResults

# Older posts take most places of the whole site's ranking, so it is read this far down.
_CANDIDATES = 2000


class _ShortOffer(LiveOffer):
    def __init__(self, reader: Reader, results: LiveResults, posts: Collection[int]) -> None:
        super().__init__(reader, results)
        self._posts = frozenset(posts)

    def among(self, posts: Collection[int]) -> dict[int, Origin]:
        return super().among(self._posts.intersection(posts))

    def _by_heat(self, *but: list[int], **asked: Any) -> Iterable[tuple[Any, ...]]:
        return hottest_of(self._allowed, *but, **asked)

    @cached_property
    def _allowed(self) -> PostQuerySet:
        return eligible_posts(self._reader).filter(pk__in=self._posts)


def best_among(reader: Reader, posts: Collection[int], limit: int) -> list[Suggestion]:
    """Without those that the reader wrote, read, dismissed or may not see."""
    ranker = Ranker(reader)
    ranker.offer = _ShortOffer(reader, ranker.results, posts)
    ranker.audience = replace(ranker.audience, candidates=_CANDIDATES)
    return list(Suggestions(ranker, ranker.for_reader(limit), as_cards=True))
