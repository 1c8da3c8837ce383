"""Which languages a reader is offered."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

# The latest posts of a history that its languages are judged by.
POSTS_JUDGED = 30
# With fewer posts than this, that a language is missing from a history says little.
_FIRM_FROM_POSTS = 3
_LEAST_SHARE = 0.1


@dataclass(frozen=True)
class Languages:
    # The version that they get of a translated post.
    first: str
    # None stands for every language.
    wanted: frozenset[str] | None = None
    # If not, other languages follow once the wanted ones run out.
    is_firm: bool = False
    # By the reader, in their settings.
    is_chosen: bool = False

    @classmethod
    def read(cls, latest: Sequence[str]) -> "Languages":
        """From the language of each of a reader's latest posts."""
        counts = Counter(latest)
        wanted = frozenset(one for one in counts if counts[one] >= _LEAST_SHARE * len(latest))
        first = max(counts, key=counts.__getitem__, default="")
        return cls(first, wanted or None, len(latest) >= _FIRM_FROM_POSTS)

    def while_reading(self, language: str) -> "Languages":
        if self.is_chosen:
            return self
        if self.wanted is None:
            return Languages.read([language])
        return replace(self, wanted=self.wanted | {language})

    def or_any(self) -> "Languages":
        return replace(self, wanted=None)

    def allow(self, language: str, is_translated: bool) -> bool:
        if is_translated:
            return language == self.first
        return self.wanted is None or language in self.wanted
