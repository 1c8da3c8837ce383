"""Completing and correcting words. Only a word in a post that the viewer may see is offered."""

import re
import string
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import islice

from rapidfuzz import process
from rapidfuzz.distance import OSA

from hadoop.text.folding import fold, folded_starts
from hadoop.text.keys import spelling_key, unit_key
from hadoop.text.tokens import WORD, stem
from search.queries import Searcher
from search.ranking import Scorer, best_first
from search.stop_words import STOP_WORDS

_CANDIDATES = 20
_MOST_WORDS_CHECKED = 8
_CORRECTABLE = re.compile("[a-z]{4,30}")


def completions(searcher: Searcher, text: str, limit: int) -> list[str]:
    """The text with its last word finished in the commonest ways."""
    folded = fold(text)
    words = list(WORD.finditer(folded))
    if not words or words[-1].end(1) < len(folded):
        return []
    prefix = words[-1][1]
    longer = [word for word in searcher.reader.completions(prefix, _CANDIDATES) if word != prefix]
    before = text[: _place_in(text, words[-1].start())]
    return [before + word for word in islice(_in_sight(searcher, longer), limit)]


def correction(searcher: Searcher, text: str) -> str:
    """The text with its unknown Latin words respelled, or nothing."""
    words = [m for m in WORD.finditer(fold(text)) if _CORRECTABLE.fullmatch(m[1])]
    corrected = text
    for match in reversed([m for m in words if m[1] not in STOP_WORDS][:_MOST_WORDS_CHECKED]):
        if _is_in_sight(searcher, unit_key(stem(match[1]))):
            continue
        if better := next(_in_sight(searcher, _alike(searcher, match[1])), ""):
            start, end = (_place_in(text, place) for place in match.span(1))
            corrected = corrected[:start] + better + corrected[end:]
    return "" if corrected == text else corrected


def _place_in(text: str, folded_place: int) -> int:
    return bisect_left(folded_starts(text), folded_place)


def _alike(searcher: Searcher, word: str) -> list[str]:
    """The nearest first, then the commonest."""
    reader, edits = searcher.reader, 1 if len(word) < 6 else 2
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


def _in_sight(searcher: Searcher, words: Iterable[str]) -> Iterator[str]:
    return (word for word in words if _is_in_sight(searcher, spelling_key(word)))


def _is_in_sight(searcher: Searcher, key: int) -> bool:
    scores = Scorer(searcher.reader, [key]).total({key: 1})
    return any(searcher.sight.visible(ids) for ids in best_first(scores, 5))
