"""Searching as one viewer. The page, the API and `search_posts` all come through here."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from django.utils.safestring import SafeString

from blogrec.accounts.models import Viewer
from blogrec.blog.models import Post
from blogrec.core.bulk import batches, fetch_rows
from hadoop.text.markup import visible_text
from search.filters import Filters
from search.parsing import Query, parse
from search.phrases import PhraseCheck
from search.ranking import Ranking, best_first
from search.reader import IndexReader
from search.sight import Sight, among
from search.snippets import Highlighter
from search.spelling import Speller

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


class Searcher:
    def __init__(self, viewer: Viewer) -> None:
        self.reader, self.sight = IndexReader(), Sight(viewer)
        self.speller = Speller(self.reader, self.sight)

    def parse(self, text: str, *, typing: bool = False) -> Query:
        return parse(text, self.reader.built.dictionary, self.reader.synonyms, typing=typing)

    def search(
        self,
        text: str,
        *,
        limit: int = MOST_RESULTS,
        filters: Filters | None = None,
        newest_first: bool = False,
        typing: bool = False,
    ) -> Results:
        query = self.parse(text, typing=typing)
        if not (query.weights or query.options):
            return Results(query, [])
        narrowed = bool(filters) or newest_first
        # What is searched for must not depend on the filters, or their counts would be wrong.
        first = 1 if narrowed else limit
        ranking, results = self._match(query, first)
        # Quotation marks insist on a spelling.
        may_correct = not (results.ids or typing or query.phrases)
        if may_correct and (better := self.speller.correction(text)):
            ranking, results = self._match(self.parse(better), first)
            results = replace(results, corrected_to=better if results.ids else "")
        if narrowed:
            allowed = self._narrowed(ranking.scores, filters or Filters(), newest_first)
            ids, is_cut_short = self._take(results.query, ranking, limit, allowed)
            results = replace(results, ids=ids, is_cut_short=is_cut_short)
        return results

    def hits(self, query: Query, ids: Sequence[int]) -> list[Hit]:
        """One page of results, ready to show."""
        cards = {post.pk: post for post in Post.objects.filter(pk__in=ids).as_cards()}
        texts = {post: html for post, _, _, html in self.sight.texts(list(ids))}
        mark = Highlighter(query)
        posts = [cards[post] for post in ids if post in cards and post in texts]
        return [
            Hit(
                post,
                mark.whole(post.title),
                mark.snippet(visible_text(texts[post.pk]), post.summary),
            )
            for post in posts
        ]

    def posts_while_typing(self, text: str, limit: int) -> list[Post]:
        ids = self.search(text, limit=limit, typing=True).ids
        posts = Post.objects.only("title", "slug").in_bulk(ids)
        return [posts[post] for post in ids if post in posts]

    def _match(self, query: Query, limit: int) -> tuple[Ranking, Results]:
        ranking = Ranking(self.reader, query)
        results = Results(query, *self._take(query, ranking, limit))
        if not results.ids and query.can_loosen:
            ranking = Ranking(self.reader, query, loosely=True)
            ids, is_cut_short = self._take(query, ranking, limit)
            results = Results(query, ids, is_cut_short, is_partial=bool(ids))
        return ranking, results

    def _narrowed(self, scores: np.ndarray, filters: Filters, newest_first: bool) -> Iterator[int]:
        """The visible matches that pass the filters, in order."""
        posts, matches = filters.narrow(self.sight.posts), np.flatnonzero(scores > 0)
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
        self, query: Query, ranking: Ranking, limit: int, allowed: Iterator[int] | None = None
    ) -> tuple[list[int], bool]:
        """The first posts that are visible and hold the phrases, and whether more may follow."""
        found: list[int] = []
        phrases = PhraseCheck(query, ranking.suspects, self.sight)
        for ids in self._visible(ranking, limit + 1, allowed):
            doubtful = phrases.doubtful(ids)
            if doubtful and phrases.characters_read >= MOST_CHARACTERS_READ:
                return found, True
            failed = phrases.failing(doubtful)
            found += (post for post in ids if post not in failed)
            if len(found) > limit:
                return found[:limit], True
        return found, False

    def _visible(
        self, ranking: Ranking, wanted: int, allowed: Iterator[int] | None
    ) -> Iterator[list[int]]:
        if allowed is not None:
            yield from batches(allowed, _CHECKED_AT_ONCE)
            return
        for ranked in best_first(ranking.scores, wanted):
            for ids in batches(ranked, _MOST_LISTED):
                yield from batches(self.sight.visible(ids), _CHECKED_AT_ONCE)


def _matching(rows: Sequence[tuple[int, ...]], scores: np.ndarray) -> np.ndarray:
    ids = np.array([post for (post,) in rows if post < len(scores)], np.int64)
    return ids[scores[ids] > 0]
