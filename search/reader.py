"""Reading the live index and its delta, with what this process has read before kept in memory."""

import threading
from bisect import bisect_left
from collections import Counter, OrderedDict
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
import orjson
from django.db import connection

from blogrec.core.bulk import batches
from blogrec.core.models import JobState
from hadoop.kernels import postings
from hadoop.kernels.postings import NOWHERE, OWN_ROWS, Postings, read_own_row, read_shared_row
from hadoop.text.dictionary import Dictionary
from search.models import JOB_NAME, NO_RUN, ChangedPost, Index, IndexRow, SynonymGroup
from search.parsing import Synonyms

CACHE_BYTES = 96 * 2**20
# Python's own objects for one cached term.
_ENTRY_BYTES = 600
_SPELLINGS_PER_INITIAL = 20_000

# Every search sends these, and the ORM would take longer to write them than the rest takes.
_LIVE = (
    f"SELECT run, token, revision FROM {Index._meta.db_table} WHERE run = COALESCE("
    f"(SELECT live_run_id FROM {JobState._meta.db_table} WHERE name = %s), {NO_RUN})"
)
_ROWS = f"SELECT name, data FROM {IndexRow._meta.db_table} WHERE run_id = %s AND name IN "
_SYNONYMS = f"SELECT words FROM {SynonymGroup._meta.db_table}"


def _fetch(statement: str, *parameters: Any) -> Sequence[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(statement, parameters)
        return cursor.fetchall()


class Spellings:
    """Words as posts write them, in order, with how often each occurs."""

    def __init__(self, occurrences: dict[str, int]) -> None:
        self.occurrences, self.words = occurrences, sorted(occurrences)

    def starting_with(self, prefix: str) -> list[str]:
        first, last = (bisect_left(self.words, edge) for edge in (prefix, prefix + "\U0010ffff"))
        return self.words[first:last]


class Built:
    """What one run stored. It never changes."""

    def __init__(self, index: Index) -> None:
        self.index, self.dictionary = index, Dictionary(index.dictionary)
        self._spellings: dict[str, Spellings] = {}
        self._recent: OrderedDict[int, Postings] = OrderedDict()
        self._bytes, self._lock = 0, threading.Lock()

    def postings(self, keys: Collection[int]) -> dict[int, Postings]:
        with self._lock:
            found = {key: self._recent[key] for key in keys if key in self._recent}
            for key in found:
                self._recent.move_to_end(key)
        if missing := [key for key in keys if key not in found]:
            read = self._read(missing)
            self._remember(read)
            found |= read
        return found

    def forget_postings(self) -> None:
        with self._lock:
            self._recent.clear()
            self._bytes = 0

    def spellings(self, initial: str) -> Spellings:
        if initial not in self._spellings:
            name = postings.spellings_row(initial)
            if not (row := self._rows([name]).get(name)):
                return Spellings({})
            commonest = Counter(orjson.loads(row)).most_common(_SPELLINGS_PER_INITIAL)
            self._spellings[initial] = Spellings(dict(commonest))
        return self._spellings[initial]

    def _rows(self, names: Iterable[str]) -> dict[str, bytes]:
        rows: dict[str, bytes] = {}
        for some in batches(names):
            rows.update(_fetch(f"{_ROWS}({', '.join(['%s'] * len(some))})", self.index.run, *some))
        return rows

    @cached_property
    def _own_rows(self) -> frozenset[str]:
        names = IndexRow.objects.filter(run_id=self.index.run).values_list("name", flat=True)
        return frozenset(names.filter(name__range=OWN_ROWS))

    def _read(self, keys: list[int]) -> dict[int, Postings]:
        own = {key: name for key in keys if (name := postings.own_row(key)) in self._own_rows}
        names = {key: own.get(key) or postings.shared_row(key, self.index.bits) for key in keys}
        rows = self._rows(set(names.values()))
        found = dict.fromkeys(keys, NOWHERE)
        for key, name in names.items():
            if row := rows.get(name):
                found[key] = read_own_row(row) if key in own else read_shared_row(row, key)
        return found

    def _remember(self, read: dict[int, Postings]) -> None:
        with self._lock:
            for key in [key for key in read if key not in self._recent]:
                self._recent[key] = read[key]
                self._bytes += _size(read[key])
            while self._bytes > CACHE_BYTES:
                self._bytes -= _size(self._recent.popitem(last=False)[1])


def _size(found: Postings) -> int:
    return _ENTRY_BYTES + found.weights.nbytes * (1 if found.posts is None else 5)


class Delta:
    """The changed posts of one revision, sorted by key."""

    def __init__(self, index: Index) -> None:
        self._rows = ChangedPost.objects.filter(run_id=index.run)
        rows = list(self._rows.values_list("post_id", "length", "keys", "counts"))
        self.posts = np.array([row[0] for row in rows], np.uint32)
        lengths = np.array([row[1] for row in rows], np.uint32)
        sizes = np.array([len(row[3]) for row in rows], np.int64)
        keys = np.frombuffer(b"".join(row[2] for row in rows), "<u8")
        counts = np.frombuffer(b"".join(row[3] for row in rows), np.uint8)
        total_length = index.average_length * index.post_count + int(lengths.sum())
        average = total_length / max(index.post_count + len(rows), 1)
        order = np.argsort(keys)
        self._keys, self._posts = keys[order], np.repeat(self.posts, sizes)[order]
        self._weights = postings.bm25_weights(counts, np.repeat(lengths, sizes), average)[order]

    def postings(self, keys: Collection[int]) -> dict[int, Postings]:
        if not len(self._keys):
            return {}
        wanted = np.fromiter(keys, np.uint64)
        firsts, lasts = (self._keys.searchsorted(each).tolist() for each in (wanted, wanted + 1))
        return {
            key: Postings(self._posts[first:last], self._weights[first:last], last - first)
            for key, first, last in zip(keys, firsts, lasts, strict=True)
            if last > first
        }

    def replaced(self, built: Postings) -> int:
        """How many of the index's postings are of these posts' older texts."""
        if not (len(self.posts) and built.total):
            return 0
        if built.posts is None:
            return int(np.count_nonzero(built.weights[self.posts[self.posts < len(built.weights)]]))
        nearest = built.posts.take(built.posts.searchsorted(self.posts), mode="clip")
        return int(np.count_nonzero(nearest == self.posts))

    @cached_property
    def spellings(self) -> Spellings:
        occurrences: Counter[str] = Counter()
        for counted in self._rows.values_list("spellings", flat=True):
            occurrences.update(counted)
        return Spellings(occurrences)


@lru_cache(maxsize=1)
def _built(run: int, token: str) -> Built:
    return Built(Index.objects.defer("stamps").filter(run=run).first() or Index(run=run))


@lru_cache(maxsize=1)
def _delta(built: Built, revision: str) -> Delta:
    return Delta(built.index)


@lru_cache(maxsize=1)
def _synonyms(rows: tuple[tuple[str], ...]) -> Synonyms:
    return Synonyms(SynonymGroup.split(words) for (words,) in rows)


class IndexReader:
    """The index as it is when this is made."""

    def __init__(self) -> None:
        run, token, revision = next(iter(_fetch(_LIVE, JOB_NAME)), (NO_RUN, "", ""))
        self.built = _built(run, token)
        self.delta = _delta(self.built, revision)
        self.synonyms = _synonyms(tuple(_fetch(_SYNONYMS)))
        index, changed = self.built.index, self.delta.posts
        # Scores are kept in arrays with a place for every post id.
        self.places = max(index.last_post, int(changed.max(initial=0))) + 1
        self.post_count = index.post_count + int(np.count_nonzero(changed > index.last_post))

    def spellings(self, initial: str) -> tuple[Spellings, Spellings]:
        return self.built.spellings(initial), self.delta.spellings

    def occurrences(self, word: str) -> int:
        return sum(each.occurrences.get(word, 0) for each in self.spellings(word[0]))

    def completions(self, prefix: str, limit: int) -> list[str]:
        """The commonest words that begin so, in hidden posts too."""
        found: Counter[str] = Counter()
        for each in self.spellings(prefix[0]):
            found.update({word: each.occurrences[word] for word in each.starting_with(prefix)})
        return [word for word, _ in found.most_common(limit)]
