"""What changed between two texts, by word in English and by character in Chinese.

Lines are matched first, then the words of those that differ. The work is bounded: once its
budget is spent, a stretch that differs is given whole, as removed and added.
"""

import re
from enum import StrEnum
from itertools import groupby
from string import ascii_letters
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

# A line takes the blank ones after it along, since they alone would match anywhere.
_LINES = re.compile(r"[^\n]+\n*|\n+")
_WORDS = re.compile(r"[0-9A-Za-z\u00c0-\u052f]+| +|.", re.DOTALL)
# For lines, and again for words. Matching costs the number of units times that of edits.
_BUDGET = 2 * 10**9
# Texts that share less than this were rewritten, and what they share is chance.
_LEAST_SHARED = 0.3
# What is shown on each side of a change: two lines, or this many characters of them.
_CONTEXT = 100
_TWO_LINES = re.compile(r"\n*(?:[^\n]*\n+)?[^\n]*")


class Kind(StrEnum):
    SAME = "same"
    REMOVED = "removed"
    ADDED = "added"
    # The same in both, and too far from any change to be shown.
    SKIPPED = "skipped"


class Piece(NamedTuple):
    kind: Kind
    text: str


# A stretch of the old text and of the new one, which are equal if nothing changed there.
_Pair = tuple[str, str]


def compare(old: str, new: str, *, by_word: bool = True) -> list[Piece]:
    """Pieces in reading order; none if the texts are equal."""
    if old == new:
        return []
    words, pairs = _Matcher(_WORDS), []
    for pair in _Matcher(_LINES).match(old, new):
        pairs += _readable(words.match(*pair)) if by_word and not _is_same(pair) else [pair]
    pairs = _joined(pairs)
    pieces: list[Piece] = []
    for place, (before, after) in enumerate(pairs):
        if before == after:
            pieces += _context(before, is_first=place == 0, is_last=place == len(pairs) - 1)
        else:
            pieces += [Piece(Kind.REMOVED, before), Piece(Kind.ADDED, after)]
    return [piece for piece in pieces if piece.text]


class _Matcher:
    def __init__(self, unit: re.Pattern[str]) -> None:
        self._unit, self._budget = unit, _BUDGET

    def match(self, old: str, new: str) -> list[_Pair]:
        olds, news = self._unit.findall(old), self._unit.findall(new)
        size = len(olds) + len(news)
        edits = Levenshtein.distance(olds, news, score_cutoff=self._budget // size, score_hint=64)
        if edits * size > self._budget:
            self._budget //= 2
            return [(old, new)]
        self._budget -= edits * size
        pairs = [
            ("".join(olds[s.src_start : s.src_end]), "".join(news[s.dest_start : s.dest_end]))
            for s in Levenshtein.opcodes(olds, news, score_hint=edits)
        ]
        return _joined(pairs)


def _is_same(pair: _Pair) -> bool:
    return pair[0] == pair[1]


def _joined(pairs: list[_Pair]) -> list[_Pair]:
    return [_whole(list(run)) for _, run in groupby(pairs, _is_same)]


def _whole(pairs: list[_Pair]) -> _Pair:
    return "".join(old for old, _ in pairs), "".join(new for _, new in pairs)


def _readable(pairs: list[_Pair]) -> list[_Pair]:
    """Without the stray spaces and characters that two different phrases happen to share."""

    def is_kept(place: int) -> bool:
        is_inner = 0 < place < len(pairs) - 1
        return _is_same(pairs[place]) and not (is_inner and len(pairs[place][0].strip()) < 2)

    runs = groupby(range(len(pairs)), is_kept)
    merged = [_whole([pairs[place] for place in run]) for _, run in runs]
    whole = _whole(merged)
    shared = sum(len(old) for old, new in merged if old == new)
    return merged if shared >= _LEAST_SHARED * min(map(len, whole)) else [whole]


def _context(text: str, *, is_first: bool, is_last: bool) -> list[Piece]:
    start = 0 if is_first else _reach(text[:_CONTEXT])
    end = len(text) - (0 if is_last else _reach(text[-_CONTEXT:][::-1]))
    if end - start < _CONTEXT:
        return [Piece(Kind.SAME, text)]
    skipped = Piece(Kind.SKIPPED, text[start:end])
    return [Piece(Kind.SAME, text[:start]), skipped, Piece(Kind.SAME, text[end:])]


def _reach(text: str) -> int:
    """How much of the start to show, without cutting an English word."""
    shown = _TWO_LINES.findall(text)[0]
    return len(shown.rstrip(ascii_letters) if len(shown) == _CONTEXT else shown)
