"""One score from words and meaning, and which posts are found by meaning alone.

Only posts that the viewer may see are measured, so a hidden post sets no bar and lifts nothing.
"""

from collections import Counter
from collections.abc import Callable
from statistics import median

import numpy as np

from blogrec.core.languages import Language
from search.meaning.closeness import Close, measure
from search.meaning.queries import Meaning
from search.parsing import Query
from search.ranking import Ranking, best_first, phrase_scores
from search.reader import IndexReader
from search.visible import VisiblePosts

# Beside the words' score, which is 1 at most for all of the query's terms. A post in the other
# language can't have the words, so its cosine counts for more.
_SAME_LANGUAGE, _OTHER_LANGUAGE = 0.3, 0.6
_TRANSLATION_WEIGHT = 0.8
# Posts like the best few rise with them, as in Rocchio's relevance feedback.
_FEEDBACK_POSTS, _FEEDBACK_WEIGHT = 3, 0.3

# How many posts are measured: the best by words, by their translation, and by the first pass.
_BY_WORDS, _BY_TRANSLATION, NEAREST = 30, 20, 80
# How far down the first pass a filtered search looks for its nearest.
_NEAREST_FILTERED = 5000

# No post is found by meaning alone with a lower cosine.
_LEAST = 0.3
# A keyword is loosely like many things, so it needs more, or this lead over most measured posts.
_LEAST_FOR_KEYWORDS, _LEAD = 0.38, 0.2
# How far a post may be behind the closest in its language.
_BEHIND_FOR_QUESTIONS, _BEHIND_FOR_KEYWORDS = 0.15, 0.08
# The best of a language may be this far behind the best of all, or further if it is close itself.
_BEHIND_ANY_LANGUAGE, _CLOSE_ITSELF = 0.2, 0.45
_ADDED_TO_KEYWORDS = 10
# A post with a translation needs only the least cosine, and none with this much of it.
_TRANSLATION_ALONE = 0.55

# Keeps those of some ids that pass a test, in order.
Sieve = Callable[[list[int]], list[int]]


class Blend:
    """`scores` is as a Ranking's. `passages` has the best one of each post that meaning added."""

    def __init__(
        self,
        reader: IndexReader,
        visible: VisiblePosts,
        query: Query,
        ranking: Ranking,
        meaning: Meaning,
        nearness: np.ndarray,
    ) -> None:
        self._query, self._ranking = query, ranking
        self._meaning, self._nearness = meaning, nearness
        self._words = ranking.scores / ranking.full_score
        self._translated = np.zeros_like(self._words)
        for _, share, phrases in meaning.translations:
            self._translated += _TRANSLATION_WEIGHT * share * phrase_scores(reader, phrases)

        by_words = _first(self._words, _BY_WORDS, visible.keep)
        translated = _first(self._translated, _BY_TRANSLATION, visible.keep)
        nearest = _first(nearness, NEAREST, visible.keep)
        self._close = measure(meaning, {*by_words, *translated, *nearest})
        self._bars = self._set_bars()
        self.passages: dict[int, int] = {}
        self._add(self._close)
        # So many of the nearest pass that others would too.
        self.is_crowded = not query.keywords and len(self.passages) > NEAREST // 2
        self._score(by_words)

    def look_further(self, passing: Sieve) -> None:
        """For a filter that the nearest posts of the whole site may all fail."""
        if self.is_crowded:
            nearest = passing(next(best_first(self._nearness, _NEAREST_FILTERED)))[:NEAREST]
            further = measure(self._meaning, set(nearest) - self._close.keys())
            self._add(further)
            for post, close in further.items():
                if self._is_found(post):
                    self.scores[post] = self._own_score(post, close) + self._feedback(close)

    def _set_bars(self) -> dict[str, float]:
        """For each language, the cosine that a post without the words needs."""
        cosines = [close.cosine for close in self._close.values()] or [0]
        least = max(_LEAST, min(max(cosines) - _BEHIND_ANY_LANGUAGE, _CLOSE_ITSELF))
        behind = _BEHIND_FOR_KEYWORDS if self._query.keywords else _BEHIND_FOR_QUESTIONS
        if self._query.keywords:
            least = max(least, min(median(cosines) + _LEAD, _LEAST_FOR_KEYWORDS))
        bars = dict.fromkeys(Language.values, least)
        for post, (cosine, _, _, language) in self._close.items():
            bars[language] = max(bars[language], cosine - behind)
            # Where a keyword is found, a post without it must be closer than any with it.
            if self._query.keywords and self._ranking.matches[post]:
                bars[language] = max(bars[language], cosine)
            if self._query.keywords and self._translated[post] >= _TRANSLATION_ALONE:
                bars = {each: max(bar, cosine) for each, bar in bars.items()}
        return bars

    def _passes(self, post: int, close: Close) -> bool:
        if translated := self._translated[post]:
            return translated >= _TRANSLATION_ALONE or close.cosine >= _LEAST
        return close.cosine >= self._bars[close.language]

    def _add(self, measured: dict[int, Close]) -> None:
        passing = [
            (self._own_score(post, close), post, close)
            for post, close in measured.items()
            if not self._ranking.matches[post] and self._passes(post, close)
        ]
        places: Counter[str] = Counter()
        for _, post, close in sorted(passing, reverse=True):
            places[close.language] += 1
            has_room = not self._query.keywords or places[close.language] <= _ADDED_TO_KEYWORDS
            # Last, so that an exclusion only takes posts away.
            if has_room and not self._ranking.excluded[post]:
                self.passages[post] = close.passage

    def _is_found(self, post: int) -> bool:
        return bool(self._words[post]) or post in self.passages

    def _own_score(self, post: int, close: Close) -> float:
        words = float(self._words[post] + self._translated[post])
        has_keyword = self._query.keywords and self._words[post]
        is_foreign = close.language != self._meaning.language and not has_keyword
        return words + max(close.cosine, 0) * (_OTHER_LANGUAGE if is_foreign else _SAME_LANGUAGE)

    def _feedback(self, close: Close) -> float:
        return _FEEDBACK_WEIGHT * max(float(close.subject @ self._best_subject), 0)

    def _score(self, by_words: list[int]) -> None:
        found = {post: close for post, close in self._close.items() if self._is_found(post)}
        self.scores = self._words.copy()
        if not found:
            self._best_subject = np.zeros_like(self._meaning.vector)
            return
        own = {post: self._own_score(post, close) for post, close in found.items()}
        best = sorted(own, key=lambda post: (own[post], post), reverse=True)[:_FEEDBACK_POSTS]
        subject = np.sum([own[post] * found[post].subject for post in best], axis=0)
        self._best_subject = subject / np.linalg.norm(subject)
        scores = {post: own[post] + self._feedback(close) for post, close in found.items()}
        # Feedback orders what follows the best, and never unseats it.
        scores[best[0]] = own[best[0]] + _FEEDBACK_WEIGHT

        gain = {post: score - float(self._words[post]) for post, score in scores.items()}
        gains = [gain[post] for post in by_words if post in gain] or [gain[best[0]]]
        # Posts too far down to be measured stay there.
        self.scores += (self._words > 0) * np.float32(min(gains))
        # A post that waits for its vectors gains what the best by words do.
        waiting = [post for post in by_words if post not in gain]
        self.scores[waiting] = self._words[waiting] + median(gains[:_FEEDBACK_POSTS])
        self.scores[list(scores)] = list(scores.values())


def _first(scores: np.ndarray, count: int, passing: Sieve) -> list[int]:
    found: list[int] = []
    for ids in best_first(scores, count):
        found += passing(ids)
        if len(found) >= count:
            break
    return found[:count]
