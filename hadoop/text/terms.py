"""The terms of many posts at once.

They are every unit, every pair of neighboring units, jieba's words, the parts of compounds and
identifiers, options, unstemmed spellings and dictionary words. Two CJK characters are neighbors
only if they touch.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from hadoop.text import keys
from hadoop.text.code import identifiers, options
from hadoop.text.dictionary import Dictionary
from hadoop.text.folding import FIELD_END, WORD_MARK, fold
from hadoop.text.markup import visible_text
from hadoop.text.tokens import CJK_RANGES, SHORT_RUN, WORD, cut, parts, stem

# A key, a post's place in its batch and a field's weight share one sortable 64-bit number.
MOST_POSTS = 2**14
# Of the title, the labels, the summary and the text.
_FIELD_WEIGHTS = (3, 2, 1, 1)
_LONGEST_SPELLING = 30

_Found = tuple[np.ndarray, np.ndarray]  # Keys, and the field each was found in.


class Document(NamedTuple):
    post: int
    title: str
    # The names of its tags, category and author.
    labels: list[str]
    html: str
    summary: str = ""

    def fields(self) -> list[str]:
        return [self.title, " | ".join(self.labels), self.summary, visible_text(self.html)]


@dataclass(frozen=True)
class Terms:
    """A row for each term of each post, sorted by key."""

    keys: np.ndarray
    # Places in the batch.
    documents: np.ndarray
    # Weighted by field, as are the lengths.
    counts: np.ndarray
    lengths: np.ndarray
    spellings: Counter[str]


def count_terms(documents: Sequence[Document], dictionary: Dictionary) -> Terms:
    written = [field for document in documents for field in document.fields()]
    fields = list(map(fold, written))
    pieces = WORD.split(FIELD_END.join(fields) + FIELD_END)
    # With each word down to one mark, every unit is one character.
    skeleton = WORD_MARK.join(pieces[::2])
    codes = np.frombuffer(skeleton.encode("utf-32-le"), np.uint32)
    field_at = np.cumsum(codes == ord(FIELD_END), dtype=np.uint32)
    is_cjk = np.logical_or.reduce([(codes >= low) & (codes <= high) for low, high in CJK_RANGES])
    is_word = codes == ord(WORD_MARK)

    occurrences = Counter(pieces[1::2])
    numbers = {word: number for number, word in enumerate(occurrences)}
    word_numbers = np.fromiter(map(numbers.__getitem__, pieces[1::2]), np.int64)
    key_at = keys.character_key(codes.astype(np.uint64))
    key_at[is_word] = np.array([keys.text_key(stem(w)) for w in numbers], np.uint64)[word_numbers]

    places = np.flatnonzero(is_cjk | is_word)
    left, right = places[:-1], places[1:]
    apart = is_cjk[left] & is_cjk[right] & (right - left > 1)
    paired = (field_at[left] == field_at[right]) & ~apart
    found = [
        (key_at[places], field_at[places]),
        (keys.joined(key_at[left[paired]], key_at[right[paired]]), field_at[left[paired]]),
        *_chinese_words(skeleton, key_at, field_at, is_cjk),
        _other_forms(list(numbers), word_numbers, field_at[is_word]),
        _in_each(fields, lambda field: (keys.dictionary_key(w) for _, w in dictionary.find(field))),
        _in_each(fields, lambda field: map(keys.option_key, options(field))),
        _in_each(written, _inside_identifiers),
    ]
    spellings: Counter[str] = Counter()
    for word, count in occurrences.items():
        for spelling in _spellings(word):
            spellings[spelling] += count
    units = np.bincount(field_at[places], minlength=len(fields)).reshape(-1, len(_FIELD_WEIGHTS))
    return Terms(*_summed(found, len(documents)), units @ _FIELD_WEIGHTS, spellings)


def _chinese_words(
    skeleton: str, key_at: np.ndarray, field_at: np.ndarray, is_cjk: np.ndarray
) -> Iterator[_Found]:
    if not is_cjk.any():
        return
    lengths = np.fromiter(map(len, cut(skeleton)), np.int64)
    starts = np.cumsum(lengths) - lengths
    first, after = np.flatnonzero(np.diff(is_cjk, prepend=False)).reshape(-1, 2).T
    split = (after - first <= SHORT_RUN) & (lengths[starts.searchsorted(first)] < after - first)
    starts, lengths = np.append(starts, first[split]), np.append(lengths, (after - first)[split])
    kept = (lengths > 1) & is_cjk[starts]
    starts, lengths, so_far, taken = starts[kept], lengths[kept], key_at[starts[kept]], 1
    while len(starts):
        so_far, taken = keys.joined(so_far, key_at[starts + taken]), taken + 1
        whole = lengths == taken
        yield keys.word_key(so_far[whole]), field_at[starts[whole]]
        starts, lengths, so_far = starts[~whole], lengths[~whole], so_far[~whole]


def _spellings(word: str) -> list[str]:
    return [w for w in (word, *parts(word)) if 1 < len(w) <= _LONGEST_SPELLING and w[0].isalpha()]


def _other_forms(words: list[str], word_numbers: np.ndarray, fields: np.ndarray) -> _Found:
    forms = [
        [*(keys.text_key(stem(p)) for p in parts(word)), *map(keys.spelling_key, _spellings(word))]
        for word in words
    ]
    sizes = np.fromiter(map(len, forms), np.int64)
    firsts, repeats = (np.cumsum(sizes) - sizes)[word_numbers], sizes[word_numbers]
    chosen = np.repeat(firsts - np.cumsum(repeats) + repeats, repeats) + np.arange(repeats.sum())
    return np.fromiter(chain.from_iterable(forms), np.uint64)[chosen], np.repeat(fields, repeats)


def _inside_identifiers(field: str) -> Iterator[int]:
    for inner in identifiers(field):
        yield from _inner_keys(*(word for _, word in inner))


@lru_cache(maxsize=20_000)
def _inner_keys(*words: str) -> list[int]:
    alone = [[stem(word)] for word in words if len(word) > 1]
    return [keys.inner_key(keys.term_key(term)) for term in (*alone, *pairwise(map(stem, words)))]


def _in_each(fields: list[str], keys_of: Callable[[str], Iterable[int]]) -> _Found:
    rows = [(key, number) for number, field in enumerate(fields) for key in keys_of(field)]
    table = np.array(rows, np.uint64).reshape(-1, 2)
    return table[:, 0], table[:, 1]


def _summed(found: list[_Found], documents: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    low_bits = (np.arange(documents)[:, None] << 2 | _FIELD_WEIGHTS).ravel().astype(np.uint64)
    packed = np.concatenate([term_keys << 16 | low_bits[fields] for term_keys, fields in found])
    packed.sort()
    starts = run_starts(packed >> 2)
    counts = np.add.reduceat(packed & 3, starts).clip(max=255).astype(np.uint8)
    firsts = packed[starts]
    return firsts >> 16, (firsts >> 2 & MOST_POSTS - 1).astype(np.uint16), counts


def run_starts(values: np.ndarray) -> np.ndarray:
    """Where each run of equal values begins."""
    is_new = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=is_new[1:])
    return np.flatnonzero(is_new)
