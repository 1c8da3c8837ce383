"""Showing where a query matches, in the text as its author wrote it."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from html import escape
from itertools import islice
from typing import NamedTuple

from django.utils.safestring import SafeString

from hadoop.text.code import identifiers
from hadoop.text.folding import fold_with_starts
from hadoop.text.tokens import WORD, is_cjk, parts, splits_a_word, stem
from search.parsing import Query

SNIPPET_LENGTH = 300
# Chinese says as much in half the characters, which are twice as wide.
_CHINESE_LENGTH = 150
_SENTENCE_END = re.compile(r"[。！？；]\s*|[.!?;]\s+")
# Of one term. Later ones could hardly make a better snippet.
_MOST_MATCHES = 200


class _Match(NamedTuple):
    start: int
    end: int
    term: str


class Highlighter:
    def __init__(self, query: Query) -> None:
        self._stems, self._prefixes = query.stems, tuple(query.prefixes)
        self._stretches, self._identifiers = query.stretches, query.identifiers
        self._in_word: dict[str, tuple[int, int, str] | None] = {}

    def whole(self, text: str) -> SafeString:
        return _marked(text, self._matches(text), 0, len(text))

    def snippet(self, *texts: str) -> SafeString:
        """Of the first of the texts that show the most terms."""
        matched = ((text, self._matches(text)) for text in texts if text)
        text, matches = max(matched, key=lambda m: len({x.term for x in m[1]}), default=("", []))
        is_chinese = sum(1 for char in text[:60] if is_cjk(char)) > 20
        length = _CHINESE_LENGTH if is_chinese else SNIPPET_LENGTH
        if len(text) <= length:
            return _marked(text, matches, 0, len(text))
        room = length - 2  # For an ellipsis at each end.
        first, last = _best_stretch(matches, room - room // 6)
        start = max(min(first - room // 6, len(text) - room), 0)
        if start and (sentence := _SENTENCE_END.search(text, start, first)):
            start = sentence.end()
        while 0 < start < first and splits_a_word(text, start):
            start += 1
        end = full_end = min(start + room, len(text))
        while end > max(last, full_end - 20) and splits_a_word(text, end):
            end -= 1
        before, after = "…" * (start > 0), "…" * (end < len(text))
        return SafeString(before + _marked(text, matches, start, end).strip() + after)

    def _matches(self, text: str) -> list[_Match]:
        folded, starts = fold_with_starts(text)
        seen: dict[str, int] = defaultdict(int)
        found = []
        for start, end, term in (*self._in_stretches(folded), *self._in_words(folded)):
            seen[term] += 1
            if seen[term] > _MOST_MATCHES:
                continue
            if isinstance(starts, range):
                found.append(_Match(start, end, term))
            else:
                # Accents that folding dropped stay with their letter.
                last = bisect_right(starts, starts[bisect_left(starts, end)]) - 1
                found.append(_Match(bisect_right(starts, start) - 1, last, term))
        return sorted([*found, *islice(self._in_identifiers(text), _MOST_MATCHES)])

    def _in_identifiers(self, text: str) -> Iterator[_Match]:
        for inner in identifiers(text) if self._stems else ():
            whole = "".join(word for _, word in inner)
            for part in (part for part in self._identifiers if part in whole):
                yield _Match(inner[0][0], inner[-1][0] + len(inner[-1][1]), stem(part))
            for start, word in inner:
                if len(word) > 1 and stem(word) in self._stems:
                    yield _Match(start, start + len(word), stem(word))

    def _in_stretches(self, folded: str) -> Iterator[tuple[int, int, str]]:
        for stretch in self._stretches:
            start, end = folded.find(stretch), 0
            while start >= 0:
                end = start + len(stretch)
                if not (splits_a_word(folded, start) or splits_a_word(folded, end)):
                    yield start, end, stretch
                start = folded.find(stretch, start + 1)

    def _in_words(self, folded: str) -> Iterator[tuple[int, int, str]]:
        if self._stems:
            for match in WORD.finditer(folded):
                if (word := match[1]) not in self._in_word:
                    self._in_word[word] = self._place_in(word)
                if place := self._in_word[word]:
                    yield match.start() + place[0], match.start() + place[1], place[2]

    def _place_in(self, word: str) -> tuple[int, int, str] | None:
        if word.isalpha() and not self._prefixes:
            return (0, len(word), stem(word)) if stem(word) in self._stems else None
        for form in (word, *parts(word)):
            prefixes = (prefix for prefix in self._prefixes if form.startswith(prefix))
            if term := stem(form) if stem(form) in self._stems else next(prefixes, ""):
                start = word.find(form)
                return (start, start + len(form), term) if start >= 0 else (0, len(word), term)
        return None


def _best_stretch(matches: list[_Match], room: int) -> tuple[int, int]:
    """The earliest with the most to show: each term counts once, and rare and long ones more."""
    occurrences = Counter(match.term for match in matches)
    worth = {term: min(len(term), 8) * (1 + 1 / count) for term, count in occurrences.items()}
    inside: Counter[str] = Counter()
    best, best_score, score, ahead = (0, 0), 0.0, 0.0, 0
    for place, first in enumerate(matches):
        while ahead < len(matches) and (ahead <= place or matches[ahead].end - first.start <= room):
            score += 0 if inside[matches[ahead].term] else worth[matches[ahead].term]
            inside[matches[ahead].term] += 1
            ahead += 1
        if score > best_score + 1e-6:
            best, best_score = (first.start, matches[ahead - 1].end), score
        inside[first.term] -= 1
        score -= 0 if inside[first.term] else worth[first.term]
    return best


def _marked(text: str, matches: list[_Match], start: int, end: int) -> SafeString:
    spans: list[list[int]] = []
    for first, last, _ in matches:
        first, last = max(first, start), min(last, end)
        if first < last and spans and first <= spans[-1][1]:
            spans[-1][1] = max(spans[-1][1], last)
        elif first < last:
            spans.append([first, last])
    pieces = []
    for first, last in spans:
        pieces += [escape(text[start:first]), "<mark>", escape(text[first:last]), "</mark>"]
        start = last
    return SafeString("".join([*pieces, escape(text[start:end])]))
