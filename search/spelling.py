"""Completing and correcting words. Only a word in a post that the viewer may see is offered."""

import re
import string
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from hadoop.text.folding import fold, fold_with_starts
from hadoop.text.keys import inner_key, spelling_key, unit_key
from hadoop.text.stop_words import STOP_WORDS
from hadoop.text.tokens import WORD, stem
from search.parsing import without_operators
from search.ranking import Scorer, best_first
from search.reader import IndexReader
from search.visible import VisiblePosts

_CANDIDATES = 20
_MOST_WORDS_CHECKED = 8
_CORRECTABLE = re.compile("[a-z]{4,30}")


class Correction(NamedTuple):
    text: str
    # Every unknown word looks like a slip. Random letters too are two edits from some word.
    is_sure: bool


class Speller:
    def __init__(self, reader: IndexReader, visible: VisiblePosts) -> None:
        self._reader, self._visible = reader, visible

    def completions(self, text: str, limit: int) -> list[str]:
        """The text with its last word finished in the commonest ways."""
        folded = fold(text)
        words = list(WORD.finditer(folded))
        if not words or words[-1].end(1) < len(folded):
            return []
        prefix = words[-1][1]
        longer = [word for word in self._reader.completions(prefix, _CANDIDATES) if word != prefix]
        before = text[: _place_in(text, words[-1].start())]
        return [before + word for word in islice(self._in_visible_posts(longer), limit)]

    def correction(self, text: str) -> Correction | None:
        """The text with its unknown Latin words respelled. Exclusions stay as typed."""
        sought = without_operators(text, keep_phrases=True)
        words = [m for m in WORD.finditer(fold(sought)) if _CORRECTABLE.fullmatch(m[1])]
        corrected, is_sure = text, True
        for match in reversed([m for m in words if m[1] not in STOP_WORDS][:_MOST_WORDS_CHECKED]):
            key = unit_key(stem(match[1]))
            if self._is_in_visible_post(key, inner_key(key)):
                continue
            if better := next(self._in_visible_posts(self._alike(match[1])), ""):
                start, end = (_place_in(sought, place) for place in match.span(1))
                corrected = corrected[:start] + better + corrected[end:]
            is_sure = is_sure and _is_slip(match[1], better)
        return None if corrected == text else Correction(corrected, is_sure)

    def _alike(self, word: str) -> list[str]:
        """The nearest first, then the commonest."""
        reader, edits = self._reader, 1 if len(word) < 6 else 2
        known = {each for initial in string.ascii_lowercase for each in reader.spellings(initial)}
        found = {
            (distance, -reader.occurrences(other), other)
            for each in known
            for other, distance, _ in process.extract(
                word, each.words, scorer=OSA.distance, score_cutoff=edits, limit=None
            )
            if distance
        }
        return [other for _, _, other in sorted(found)[:_CANDIDATES]]

    def _in_visible_posts(self, words: Iterable[str]) -> Iterator[str]:
        return (word for word in words if self._is_in_visible_post(spelling_key(word)))

    def _is_in_visible_post(self, *keys: int) -> bool:
        scores = Scorer(self._reader, keys).total(dict.fromkeys(keys, 1))
        return any(self._visible.keep(ids) for ids in best_first(scores, 5))


def _is_slip(typed: str, meant: str) -> bool:
    if len(typed) == 4:
        return len(meant) > 4 or sorted(typed) == sorted(meant)
    return OSA.distance(typed, meant) <= (1 if len(typed) < 8 else 2)


def _place_in(text: str, folded_place: int) -> int:
    _, starts = fold_with_starts(text)
    return bisect_left(starts, folded_place)
