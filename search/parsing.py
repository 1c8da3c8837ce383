"""From what a reader typed to the terms to look for."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from hadoop.text import keys
from hadoop.text.code import OPTION, identifiers
from hadoop.text.dictionary import Dictionary
from hadoop.text.folding import fold, fold_with_starts
from hadoop.text.stop_words import STOP_WORDS
from hadoop.text.tokens import RUN_OR_WORD, SHORT_RUN, cut, is_cjk, known_words, stem, units

# Up to this many words are keywords, each matched whole and as a prefix. More are a question.
_KEYWORDS = 3
_SHORTEST_PREFIX, _MOST_PREFIXES = 3, 8
_STARRED_WORDS, _UNSTARRED_WORDS = 100, 10
# Beside a word's weight of 1, as in Metzler and Croft's sequential dependence model (2005).
_NEIGHBORS_WEIGHT = 0.1 / 0.85

# Chinese quotation marks are an operator only on their own: in a sentence they are punctuation.
_LONE_QUOTES = re.compile(r'(?<!\S)(-?)[“「]([^“”「」"]+)[”」](?!\S)')
_OPERATOR = re.compile(r'((?<!\S)-)?"([^"]*)"|(?<!\S)-(\.?\w\S*)')


class Terms(NamedTuple):
    """Found in a post that holds at least `least` of the keys."""

    keys: tuple[int, ...]
    least: int


class Phrase(NamedTuple):
    terms: Terms
    # Its units between spaces, if the index alone cannot tell that they stand in a row.
    to_verify: str
    text: str

    @classmethod
    def of(cls, folded: str, dictionary: Dictionary | None = None) -> "Phrase | None":
        folded = " ".join(folded.split())
        if dictionary and folded in dictionary.words:
            return cls(Terms((keys.dictionary_key(folded),), 1), "", folded)
        if not (found := units(folded)):
            return None
        pairs = list(_neighbors(folded))
        alone = set(found).difference(*pairs)
        needed = {*map(keys.term_key, pairs), *map(keys.unit_key, alone)}
        is_exact = len(found) == 1 or (len(found) == 2 and pairs)
        to_verify = "" if is_exact else f" {' '.join(found)} "
        return cls(Terms(tuple(needed), len(needed)), to_verify, folded)


def _neighbors(folded: str) -> Iterator[tuple[str, str]]:
    last = ""
    for run, word in RUN_OR_WORD.findall(folded):
        row = run or [stem(word)]
        if last and not (run and is_cjk(last)):
            yield last, row[0]
        yield from pairwise(row)
        last = row[-1]


class Synonyms:
    def __init__(self, groups: Iterable[list[str]]) -> None:
        self._by_first_unit: dict[str, list[tuple[str, list[str]]]] = defaultdict(list)
        for group in groups:
            folded = [fold(word) for word in group]
            for word in folded:
                if found := units(word):
                    others = [other for other in folded if other != word]
                    self._by_first_unit[found[0]].append((f" {' '.join(found)} ", others))

    def of(self, folded: str) -> list[str]:
        """The synonyms of every group's word that the text holds."""
        if not self._by_first_unit:
            return []
        found = units(folded)
        row = f" {' '.join(found)} "
        entries = (entry for unit in set(found) for entry in self._by_first_unit.get(unit, []))
        return sorted({other for word, others in entries if word in row for other in others})


class Exclusion(NamedTuple):
    phrase: Phrase
    # The key of the option that it may be instead, as in rm -rf. Posts with that are kept.
    option: int | None


@dataclass
class Query:
    weights: dict[int, float] = field(default_factory=lambda: defaultdict(float))
    # A post must hold one of these, a prefix or a synonym. If empty, any term will do.
    keywords: list[Terms] = field(default_factory=list)
    # Of characters that form no word, a post must hold two in a row: one would find any nonsense.
    least: Terms | None = None
    # Each with the number of words it may stand for.
    prefixes: dict[str, int] = field(default_factory=dict)
    synonyms: list[Phrase] = field(default_factory=list)
    phrases: list[Phrase] = field(default_factory=list)
    excluded: list[Exclusion] = field(default_factory=list)
    # The keys of `weights` that also count inside an identifier.
    inner: set[int] = field(default_factory=set)
    options: set[int] = field(default_factory=set)
    # Whether posts with parts of the keywords are worth showing when none has a whole one.
    can_loosen: bool = False
    is_starred: bool = False
    # What to highlight: stems, and stretches of folded text.
    stems: set[str] = field(default_factory=set)
    stretches: set[str] = field(default_factory=set)
    identifiers: set[str] = field(default_factory=set)


class _Word(NamedTuple):
    text: str
    starred: bool = False
    from_dictionary: bool = False

    @property
    def is_lone_character(self) -> bool:
        return len(self.text) == 1 and bool(is_cjk(self.text))


def parse(text: str, dictionary: Dictionary, synonyms: Synonyms, *, typing: bool = False) -> Query:
    """With `typing`, the last word is taken as unfinished."""
    query = Query()

    def take_operator(match: re.Match[str]) -> str:
        phrase = Phrase.of(match[3] or match[2], dictionary)
        if phrase and (match[1] or match[3]):
            option = OPTION.match(match[0])
            query.excluded.append(Exclusion(phrase, _add_option(query, option) if option else None))
        elif phrase:
            query.phrases.append(phrase)
        return " "

    free = _OPERATOR.sub(take_operator, _LONE_QUOTES.sub(r'\1"\2"', fold(text)))
    for option in OPTION.finditer(free):
        _add_option(query, option)
    if typing and free[-1:].isalnum():
        free += "*"
    for required in query.phrases:
        _add_phrase(query, required)
    _add_free_text(query, free, dictionary)
    query.synonyms = [
        phrase for word in synonyms.of(free) if (phrase := Phrase.of(word, dictionary))
    ]
    for synonym in query.synonyms:
        highlight(query, synonym.text)
    for inner in identifiers(without_operators(text)):
        _add_identifier(query, [word for _, word in inner])
    if query.phrases:
        query.keywords, query.least, query.can_loosen = [], None, False
    return query


def without_operators(text: str, *, keep_phrases: bool = False) -> str:
    """The text as typed, with spaces in place of its exclusions and phrases."""
    folded, starts = fold_with_starts(text)
    folded = _LONE_QUOTES.sub(r'\1"\2"', folded)
    kept = list(text)
    for match in _OPERATOR.finditer(folded):
        if match[1] or match[3] or not keep_phrases:
            first, last = (bisect_left(starts, place) for place in match.span())
            kept[first:last] = " " * (last - first)
    return "".join(kept)


def _add_option(query: Query, option: re.Match[str]) -> int:
    query.options.add(key := keys.option_key(option[1]))
    query.stretches.add(option[0])
    return key


def _add_identifier(query: Query, words: list[str]) -> None:
    """PointerException also finds "pointer exception" and NullPointerException."""
    if spaced := Phrase.of(" ".join(words)):
        inside = Terms(tuple(map(keys.inner_key, spaced.terms.keys)), spaced.terms.least)
        query.synonyms += [spaced, spaced._replace(terms=inside)]
        query.stretches.add(spaced.text)
        query.identifiers.add("".join(words))


def _add_phrase(query: Query, phrase: Phrase) -> None:
    for key in phrase.terms.keys:
        query.weights[key] += 1
    highlight(query, phrase.text)


def highlight(query: Query, folded: str) -> None:
    query.stretches.add(folded)
    for run, word in RUN_OR_WORD.findall(folded):
        if run:
            query.stretches.add(run)
        elif word not in STOP_WORDS:
            query.stems.add(stem(word))


def _words(chunk: str, dictionary: Dictionary) -> Iterator[_Word]:
    done = 0
    for start, whole in dictionary.find(chunk):
        if start >= done:
            yield from _plain_words(chunk[done:start])
            yield _Word(whole, from_dictionary=True)
            done = start + len(whole)
    yield from _plain_words(chunk[done:])


def _plain_words(text: str) -> Iterator[_Word]:
    for match in RUN_OR_WORD.finditer(text):
        if match[1]:
            yield from map(_Word, cut(match[1]))
        else:
            yield _Word(match[2], starred=text.startswith("*", match.end()))


def _add_free_text(query: Query, free: str, dictionary: Dictionary) -> None:
    every = list(_words(free, dictionary))
    telling = [w for w in every if w.text not in STOP_WORDS or w.starred or w.from_dictionary]
    words = telling or ([] if query.phrases else every)
    query.is_starred = any(word.starred for word in words)
    are_keywords = len(words) <= _KEYWORDS
    # A character split off a longer stretch, like the 年 of 1902年, only helps to rank.
    typed_alone, only_characters = set(free.split()), all(w.is_lone_character for w in words)
    for word in words:
        terms = _add_word(query, word, as_prefix=are_keywords)
        if not word.is_lone_character or only_characters or word.text in typed_alone:
            (query.stems if _is_stemmed(word) else query.stretches).add(
                stem(word.text) if _is_stemmed(word) else word.text
            )
            query.keywords += terms if are_keywords else []
    query.can_loosen = bool(query.keywords) and not any(word.from_dictionary for word in words)

    chunk = free.strip()
    if len(chunk) > 2 and all(map(is_cjk, chunk)) and len(known_words(chunk)) == len(chunk):
        query.least = Terms(tuple({keys.term_key(pair) for pair in pairwise(chunk)}), 1)

    for run, _ in RUN_OR_WORD.findall(free):
        if 1 < len(run) <= SHORT_RUN and all(run != word.text for word in every):
            query.weights[keys.word_key(keys.term_key(run))] += 1

    ignored = {stem(word.text) for word in every} - {stem(word.text) for word in words}
    whole = [word.text for word in words if word.from_dictionary]
    for pair in _neighbors(free):
        first, second = pair
        is_chinese = is_cjk(first) or is_cjk(second)
        if any(first + second in word for word in whole) or first + second in ignored:
            continue
        if is_chinese:
            query.weights[keys.term_key(pair)] += 1
            query.stretches.add(first + second)
        elif ignored.isdisjoint(pair):
            query.weights[keys.term_key(pair)] += _NEIGHBORS_WEIGHT
            query.inner.add(keys.term_key(pair))


def _is_stemmed(word: _Word) -> bool:
    return not (word.from_dictionary or is_cjk(word.text))


def _add_word(query: Query, word: _Word, *, as_prefix: bool) -> list[Terms]:
    """Weighs the word's own term, and gives the ways in which a post can hold the word."""
    text, also = word.text, []
    if word.from_dictionary:
        key = keys.dictionary_key(text)
        # It stands for the pairs inside it too.
        query.weights[key] += len(units(text)) - 1
    elif word.is_lone_character:
        key = keys.unit_key(text)
    elif is_cjk(text):
        query.weights[keys.word_key(keys.term_key(text))] += 1
        # jieba may have cut the post differently, and a long name is often written shorter.
        pairs = tuple({keys.term_key(pair) for pair in pairwise(text)})
        return [Terms(pairs, len(pairs) if len(pairs) < 3 else (len(pairs) + 1) // 2)]
    else:
        key = keys.unit_key(stem(text))
        query.inner.add(key)
        also = [Terms((keys.inner_key(key),), 1)]
        is_long_enough = as_prefix and len(text) >= _SHORTEST_PREFIX and text[0].isalpha()
        if (word.starred or is_long_enough) and len(query.prefixes) < _MOST_PREFIXES:
            query.prefixes[text] = _STARRED_WORDS if word.starred else _UNSTARRED_WORDS
        if spaced := re.fullmatch(r"([a-z]{2,})(\d+)", text):
            # python3 also finds Python 3.
            pair = keys.term_key([stem(spaced[1]), spaced[2]])
            also.append(Terms((pair,), 1))
            query.weights[pair] += 1
            query.stretches.add(" ".join(spaced.groups()))
    query.weights[key] += 1
    return [Terms((key,), 1), *also]
