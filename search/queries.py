"""Searching as one viewer. The page, the API and `search_posts` all come through here."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
from django.utils.safestring import SafeString

from blogrec.accounts.models import Viewer
from blogrec.blog.loading import load_posts
from blogrec.blog.models import Post, PostQuerySet
from blogrec.core.bulk import batches, fetch_rows
from blogrec.meaning import text_model, vectors
from hadoop.text.markup import visible_text
from search.filters import Filters
from search.meaning import signs
from search.meaning.blend import Blend
from search.meaning.queries import are_real_words, meaning_of
from search.parsing import Query, highlight, parse
from search.phrases import PhraseCheck
from search.ranking import Ranking, best_first
from search.reader import IndexReader
from search.snippets import Highlighter
from search.spelling import Speller
from search.visible import VisiblePosts, among

MOST_RESULTS = 2000
# A phrase of three or more units is checked in the posts' text, until this much has been read.
MOST_CHARACTERS_READ = 3_000_000
# With more matches than this, listing the posts that pass the filters is quicker.
_MOST_LISTED = 5000
_CHECKED_AT_ONCE = 50


class Hit(NamedTuple):
    post: Post
    title: SafeString
    snippet: SafeString
    # It lacks the words, and the snippet is the passage that is close to them.
    by_meaning: bool


@dataclass(frozen=True)
class Results:
    query: Query
    ids: list[int]
    # There may be more than were asked for, or than could be checked.
    is_cut_short: bool = False
    # No post holds a whole keyword; these hold parts.
    is_partial: bool = False
    # What was typed found nothing, and these are the results of this spelling.
    corrected_to: str = ""
    # Of each post found by meaning alone, the number of its closest passage.
    passages: Mapping[int, int] = field(default_factory=dict)


@dataclass
class _Attempt:
    """One spelling of the query, and how it scores the posts."""

    text: str
    results: Results
    ranking: Ranking
    blend: Blend | None = None

    @property
    def scores(self) -> np.ndarray:
        return (self.blend or self.ranking).scores

    def has_hits(self) -> bool:
        return bool(self.results.ids or (self.blend and self.blend.passages))


class Searcher:
    def __init__(self, viewer: Viewer) -> None:
        self.reader, self.visible = IndexReader(), VisiblePosts(viewer)
        self.speller = Speller(self.reader, self.visible)

    def parse(self, text: str, *, typing: bool = False) -> Query:
        return parse(text, self.reader.built.dictionary, self.reader.synonyms, typing=typing)

    def search(
        self,
        text: str,
        *,
        limit: int = MOST_RESULTS,
        filters: Filters | None = None,
        newest_first: bool = False,
    ) -> Results:
        query = self.parse(text)
        if not (query.weights or query.options):
            return Results(query, [])
        narrowed = bool(filters) or newest_first
        # What is searched for must not depend on the filters, or their counts would be wrong.
        # Where the order will change, it is enough to know that the words find something.
        will_reorder = narrowed or (self._signs and not query.phrases)
        attempt = self._best_attempt(text, query, 1 if will_reorder else limit)
        if not will_reorder:
            return attempt.results

        results, allowed, filters = attempt.results, None, filters or Filters()
        if (blend := attempt.blend) and filters:
            blend.look_further(partial(_kept, filters.narrow(self.visible.posts)))
        if narrowed:
            allowed = self._narrowed(attempt.scores, filters, newest_first)
        phrases = PhraseCheck(results.query, attempt.ranking.suspects, self.visible)
        ids, is_cut_short = self._take(attempt.scores, phrases, limit, allowed)
        results = replace(results, ids=ids, is_cut_short=is_cut_short)
        if blend:
            is_cut_short = is_cut_short or blend.is_crowded
            results = replace(results, is_cut_short=is_cut_short, passages=blend.passages)
        return results

    def hits(self, results: Results, ids: Sequence[int]) -> list[Hit]:
        """One page of results, ready to show."""
        cards = load_posts(ids)
        texts = {post: html for post, _, _, html in self.visible.texts(list(ids))}
        mark, hits = Highlighter(results.query), []
        for post in (cards[post] for post in ids if post in cards and post in texts):
            post.html, number = texts[post.pk], results.passages.get(post.pk)
            passage = "" if number is None else vectors.passage_text(post, number)
            shown = [passage] if passage else [visible_text(post.html), post.summary]
            hits.append(Hit(post, mark.whole(post.title), mark.snippet(*shown), number is not None))
        return hits

    def posts_while_typing(self, text: str, limit: int) -> list[Post]:
        """By words alone: half a word has no meaning, and needs no correction."""
        query = self.parse(text, typing=True)
        ids = self._by_words(text, query, limit).results.ids if query.weights else []
        posts = Post.objects.only("title", "slug").in_bulk(ids)
        return [posts[post] for post in ids if post in posts]

    @cached_property
    def _signs(self) -> signs.Signs | None:
        return signs.current(self.reader.built)

    def _best_attempt(self, text: str, query: Query, limit: int) -> _Attempt:
        """What was typed or, if that finds nothing, its correction."""
        typed = self._with_meaning(self._by_words(text, query, limit))
        # Quotation marks insist on a spelling.
        if typed.results.ids or query.phrases:
            return typed
        # A question in the other language is full of words that no post has.
        if typed.has_hits() and not query.keywords:
            return typed
        better, is_sure = self.speller.correction(text) or ("", False)
        if not is_sure:
            return typed
        model = text_model.current() if typed.has_hits() else None
        if model and are_real_words(model, text, better):
            return typed
        corrected = self._by_words(better, self.parse(better), limit)
        if not corrected.results.ids:
            return typed
        corrected.results = replace(corrected.results, corrected_to=better)
        return self._with_meaning(corrected)

    def _by_words(self, text: str, query: Query, limit: int) -> _Attempt:
        for loosely in (False, True) if query.can_loosen else (False,):
            ranking = Ranking(self.reader, query, loosely=loosely)
            phrases = PhraseCheck(query, ranking.suspects, self.visible)
            ids, is_cut_short = self._take(ranking.scores, phrases, limit)
            if ids:
                break
        return _Attempt(text, Results(query, ids, is_cut_short, loosely and bool(ids)), ranking)

    def _with_meaning(self, attempt: _Attempt) -> _Attempt:
        query, model = attempt.results.query, text_model.current() if self._signs else None
        if self._signs and model and (meaning := meaning_of(model, attempt.text, query)):
            nearness = self._signs.nearness(meaning.vector, self.reader.places)
            attempt.blend = Blend(
                self.reader, self.visible, query, attempt.ranking, meaning, nearness
            )
            for phrase in (phrase for each in meaning.translations for phrase in each.phrases):
                highlight(query, phrase.text)
        return attempt

    def _narrowed(self, scores: np.ndarray, filters: Filters, newest_first: bool) -> Iterator[int]:
        """The visible matches that pass the filters, in order."""
        posts, matches = filters.narrow(self.visible.posts), np.flatnonzero(scores > 0)
        if len(matches) <= _MOST_LISTED:
            posts = among(posts, matches.tolist())
        if not newest_first:
            ids = _matching(fetch_rows(posts.order_by().values_list("pk")), scores)
            yield from ids[np.lexsort((-ids, -scores[ids]))].tolist()
            return
        newest, start, end = posts.newest_first().values_list("pk"), 0, _MOST_LISTED
        while True:
            rows = fetch_rows(newest[start:end])
            yield from _matching(rows, scores).tolist()
            if len(rows) < end - start:
                return
            start, end = end, end * 3

    def _take(
        self,
        scores: np.ndarray,
        phrases: PhraseCheck,
        limit: int,
        allowed: Iterator[int] | None = None,
    ) -> tuple[list[int], bool]:
        """The first posts that are visible and hold the phrases, and whether more may follow."""
        found: list[int] = []
        for ids in self._visible(scores, limit + 1, allowed):
            doubtful = phrases.doubtful(ids)
            if doubtful and phrases.characters_read >= MOST_CHARACTERS_READ:
                return found, True
            failed = phrases.failing(doubtful)
            found += (post for post in ids if post not in failed)
            if len(found) > limit:
                return found[:limit], True
        return found, False

    def _visible(
        self, scores: np.ndarray, wanted: int, allowed: Iterator[int] | None
    ) -> Iterator[list[int]]:
        if allowed is not None:
            yield from batches(allowed, _CHECKED_AT_ONCE)
            return
        for ranked in best_first(scores, wanted):
            for ids in batches(ranked, _MOST_LISTED):
                yield from batches(self.visible.keep(ids), _CHECKED_AT_ONCE)


def _kept(posts: PostQuerySet, ids: list[int]) -> list[int]:
    found = {post for (post,) in fetch_rows(among(posts, ids).values_list("pk"))}
    return [post for post in ids if post in found]


def _matching(rows: Sequence[tuple[int, ...]], scores: np.ndarray) -> np.ndarray:
    ids = np.array([post for (post,) in rows if post < len(scores)], np.int64)
    return ids[scores[ids] > 0]
