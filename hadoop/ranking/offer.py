"""The posts that one reader may be shown, which the caller of the ranker knows."""

from collections.abc import Collection, Sequence
from datetime import timedelta
from typing import NamedTuple, Protocol

from hadoop.ranking.languages import Languages

# A post is untried while it is this young and has fewer readers, not counting as many as liked
# it, or their likes would cost it its slot. So many of the newest count.
UNTRIED_FOR, UNTRIED_BELOW_READERS, UNTRIED_COUNT = timedelta(days=7), 5, 50


class Origin(NamedTuple):
    author: int | None
    language: str
    # The reader may also see it in the other language.
    is_translated: bool = False

    def suits(self, languages: Languages) -> bool:
        return languages.allow(self.language, self.is_translated)


class Offer(Protocol):
    def among(self, posts: Collection[int]) -> dict[int, Origin]:
        """Those of the posts that are on offer, which a translation of one they know is not."""

    def hottest(
        self,
        count: int,
        languages: Languages,
        but_posts: Collection[int],
        but_authors: Collection[int],
    ) -> dict[int, Origin]:
        """The start of the hot list."""

    def followed(self) -> Sequence[int]:
        """Posts of the topics and authors that the reader follows, best first."""

    def untried(self) -> Sequence[int]:
        """The newest posts that few have read. `among` still has to check them."""
