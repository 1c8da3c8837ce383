"""BM25 over the index and its delta. Knows nothing of who may see what."""

import math
from collections.abc import Collection, Iterator, Mapping

import numpy as np

from hadoop.kernels.postings import FULL_WEIGHT, NOWHERE, Postings
from hadoop.text.keys import inner_key, spelling_key
from search.parsing import Phrase, Query, Terms
from search.reader import IndexReader

# Beside the word itself.
_PREFIX_WEIGHT, _INNER_WEIGHT, _SYNONYM_WEIGHT = 0.3, 0.5, 0.8
_SAMPLE_WIDTH = 64


class Scorer:
    """Adds up the postings of some keys, in arrays that have a place for every post id."""

    def __init__(self, reader: IndexReader, keys: Collection[int]) -> None:
        self._reader = reader
        self._built, self._changed = reader.built.postings(keys), reader.delta.postings(keys)

    def rarity(self, posts: int) -> float:
        return math.log(1 + (max(self._reader.post_count - posts, 0) + 0.5) / (posts + 0.5))

    def bm25(self, weights: Mapping[int, float], inner: Collection[int] = ()) -> np.ndarray:
        factors = {key: w * self.rarity(self._posts(key)) for key, w in weights.items()}
        for key in inner:
            # No rarer than the word itself, which it must not outrank.
            rarity = self.rarity(max(self._posts(key), self._posts(inner_key(key))))
            factors[inner_key(key)] = _INNER_WEIGHT * rarity
        return self.total(factors)

    def full_score(self, weights: Mapping[int, float]) -> float:
        """What `bm25` would give a post that was full of every term."""
        return FULL_WEIGHT * sum(w * self.rarity(self._posts(key)) for key, w in weights.items())

    def total(self, factors: Mapping[int, float]) -> np.ndarray:
        sums = np.zeros(self._reader.places, np.float32)
        _add(sums, [(self._built[key], factor) for key, factor in factors.items()])
        if len(self._reader.delta.posts):
            sums[self._reader.delta.posts] = 0
            _add(sums, [(self._changed.get(key, NOWHERE), f) for key, f in factors.items()])
        return sums

    def holding(self, terms: Terms) -> np.ndarray:
        counts = np.zeros(self._reader.places, np.uint16)
        for posts, weights, _ in (self._built[key] for key in terms.keys):
            if posts is None:
                counts[: len(weights)] += weights > 0
            else:
                counts[posts] += 1
        counts[self._reader.delta.posts] = 0
        for key in self._changed.keys() & terms.keys:
            counts[self._changed[key].posts] += 1
        return counts >= terms.least

    def _posts(self, key: int) -> int:
        kept = self._built[key].total - self._reader.delta.replaced(self._built[key])
        return kept + self._changed.get(key, NOWHERE).total


def _add(sums: np.ndarray, terms: list[tuple[Postings, float]]) -> None:
    listed = []
    for found, factor in terms:
        if found.posts is None:
            sums[: len(found.weights)] += found.weights * np.float32(factor)
        elif found.total:
            listed.append((found.posts, found.weights, found.total, factor))
    if listed:
        posts, weights, sizes, factors = zip(*listed, strict=True)
        values = np.repeat(np.array(factors, np.float32), sizes)
        values *= np.concatenate(weights)
        np.add.at(sums, np.concatenate(posts, dtype=np.intp), values)


class Ranking:
    """`scores` has a place for every post id, which is 0 unless the post matches.

    `matches` tells which hold the words, whether or not they are `excluded`.
    """

    def __init__(self, reader: IndexReader, query: Query, *, loosely: bool = False) -> None:
        prefixed = [
            [spelling_key(word) for word in reader.completions(prefix, most)]
            for prefix, most in query.prefixes.items()
        ]
        phrases = [*query.synonyms, *(phrase for phrase, _ in query.excluded)]
        keys = set(query.weights).union(*prefixed, *(phrase.terms.keys for phrase in phrases))
        keys = keys.union(*(terms.keys for terms in query.keywords))
        keys = keys.union(query.least.keys if query.least else ())
        keys = keys.union(query.options, map(inner_key, query.inner))
        scorer = Scorer(reader, keys)
        scores = scorer.bm25(query.weights, query.inner)

        keywords = [] if loosely else query.keywords
        scored = {(key,) for key in (*query.weights, *map(inner_key, query.inner))}
        if keywords and {terms.keys for terms in keywords} != scored:
            scores *= np.logical_or.reduce([scorer.holding(terms) for terms in keywords])
        if query.least:
            scores *= scorer.holding(query.least)
        for spellings in filter(None, prefixed):
            # As one term, or a rare word that begins so would outrank the word itself.
            found = scorer.total(dict.fromkeys(spellings, 1)).clip(max=FULL_WEIGHT)
            scores += found * (_PREFIX_WEIGHT * scorer.rarity(int(np.count_nonzero(found > 0))))
        for synonym in query.synonyms:
            share = _SYNONYM_WEIGHT / len(synonym.terms.keys)
            weights = dict.fromkeys(synonym.terms.keys, share)
            scores += scorer.bm25(weights) * scorer.holding(synonym.terms)
        if query.options:
            # An option says nothing without its command, unless it is all that was typed.
            found = scorer.bm25(dict.fromkeys(query.options, 1))
            scores += found * (scores > 0) if query.weights else found
        for phrase in query.phrases:
            scores *= scorer.holding(phrase.terms)

        self.full_score = scorer.full_score(query.weights)
        self.matches, self.excluded = scores > 0, np.zeros(reader.places, bool)

        # For each long excluded phrase, the posts that hold all its pairs, and perhaps the phrase.
        self.suspects: dict[str, np.ndarray] = {}
        for phrase, option in query.excluded:
            holding = scorer.holding(phrase.terms)
            if option is not None:
                holding &= ~scorer.holding(Terms((option,), 1))
            if phrase.to_verify:
                self.suspects[phrase.to_verify] = holding
            else:
                self.excluded |= holding
        if query.excluded:
            scores *= ~self.excluded
        self.scores = scores


def phrase_scores(reader: IndexReader, phrases: list[Phrase]) -> np.ndarray:
    """From 0 to 1 for every post id, by the phrase that it is fullest of."""
    scorer = Scorer(reader, {key for phrase in phrases for key in phrase.terms.keys})
    scores = np.zeros(reader.places, np.float32)
    for terms, _, _ in phrases:
        weights = dict.fromkeys(terms.keys, 1 / FULL_WEIGHT / len(terms.keys))
        np.maximum(scores, scorer.total(weights) * scorer.holding(terms), out=scores)
    return scores


def best_first(scores: np.ndarray, first: int) -> Iterator[list[int]]:
    """The posts that match, in batches that begin at that size and grow. Ties go to the newer."""
    given, size = 0, first
    while len(best := _best(scores, given + size)) > given:
        yield best[given:].tolist()
        if len(best) < given + size:
            return
        given, size = len(best), size * 4


def _best(scores: np.ndarray, count: int) -> np.ndarray:
    # The maxima of groups give a floor that few posts pass, more quickly than selecting among all.
    groups = len(scores) // _SAMPLE_WIDTH
    floor = 0
    if groups > count:
        maxima = scores[: groups * _SAMPLE_WIDTH].reshape(_SAMPLE_WIDTH, groups).max(axis=0)
        floor = np.partition(maxima, -count)[-count]
    posts = np.flatnonzero(scores >= floor if floor else scores > 0)[::-1]
    return posts[np.argsort(-scores[posts], kind="stable")[:count]]
