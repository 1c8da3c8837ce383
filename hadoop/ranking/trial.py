"""The model's parts, built in memory from a fold's past by the kernels that the jobs call."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from scipy import sparse

from hadoop.blocks import Block, take_rows
from hadoop.kernels import als, co_readers, item_cf, rp3, trending
from hadoop.kernels.sparse import TopProduct
from hadoop.kernels.visits import NO_TIME, capped, linking
from hadoop.ranking.history import History
from hadoop.ranking.holdout import Fold, rows_of
from hadoop.ranking.model import CO_READERS, CONTENT, RP3, Model
from hadoop.ranking.picks import TASTE, Pick

T = TypeVar("T")


@dataclass(frozen=True)
class Setup:
    """What the jobs are run with. `size` is one more than the highest post id."""

    size: int
    # Given the posts that exist, and those whose neighbors are wanted: a row for every post id.
    content: Callable[[np.ndarray, np.ndarray], sparse.csr_matrix]
    neighbors: int
    item_cf_neighbors: int
    cap: int
    threads: int = 1


class Trial:
    def __init__(self, fold: Fold, setup: Setup, als_settings: als.AlsSettings) -> None:
        self.fold, self._setup, self._als_settings = fold, setup, als_settings
        self.is_born = np.bincount(fold.past["post"], minlength=setup.size) > 0
        self._made: dict[str, Any] = {}

    @cached_property
    def model(self) -> Model:
        return Model(self, self.fold.past["time"].max(initial=NO_TIME))

    def history(self, user: int) -> History:
        return History(rows_of(self.fold.past, user))

    def neighbors(self, part: str, posts: np.ndarray) -> Block:
        matrix = self._content if part == CONTENT else self._by_readers[part]
        return edges_of(matrix, posts, self.is_born)

    def arrays(self, part: str, make: Callable[[Block], T]) -> T | None:
        """Nothing has happened since these parts were built, so there are no `recent` visits."""
        setup, past, settings = self._setup, self.fold.past, self._als_settings
        if part == "trends" and part not in self._made:
            latest = past["time"].max(initial=NO_TIME)
            self._made[part] = make(trending.heat_of(past, int(latest)) | {"latest": latest})
        if part == "factors" and part not in self._made:
            factors = als.train(capped(linking(past), setup.cap), settings, setup.threads)
            self._made[part] = make(factors | settings.as_arrays())
        return self._made.get(part)

    def by_item_cf(self, user: int, count: int) -> list[Pick]:
        own = rows_of(self._events_by_user, user)
        best = item_cf.best_posts(own, self._by_co_occurrence, self._setup.size, count)[1]
        order = np.lexsort((best.indices, -best.data))
        return [Pick(int(best.indices[at]), float(best.data[at]), TASTE) for at in order]

    @cached_property
    def _by_readers(self) -> dict[str, sparse.csr_matrix]:
        setup, past = self._setup, self.fold.past
        posts, walk = np.arange(setup.size), rp3.steps(past, setup.cap)
        totals = rp3.post_totals(walk, setup.size)
        pairs = co_readers.pairs_of(walk)
        return {
            RP3: _stacked(rp3.walk_neighbors(walk, totals, posts, setup.neighbors, setup.threads)),
            CO_READERS: _stacked(
                co_readers.beyond_chance(
                    walk, totals, pairs, posts, co_readers.NEIGHBORS_KEPT, setup.threads
                )
            ),
        }

    @cached_property
    def _content(self) -> sparse.csr_matrix:
        past = self.fold.past
        of_ranked_readers = np.unique(past["post"][np.isin(past["user"], self.fold.users())])
        return self._setup.content(np.flatnonzero(self.is_born), of_ranked_readers)

    @cached_property
    def _events_by_user(self) -> Block:
        return take_rows(self.fold.events, np.argsort(self.fold.events["user"], kind="stable"))

    @cached_property
    def _by_co_occurrence(self) -> TopProduct:
        setup = self._setup
        pairs = item_cf.scored_pairs(self.fold.events, setup.size, setup.cap)
        slices = item_cf.co_occurrences(
            pairs, setup.size, np.arange(setup.size), setup.item_cf_neighbors, setup.threads
        )
        return TopProduct(_stacked(slices))


def edges_of(matrix: sparse.csr_matrix, posts: np.ndarray, is_born: np.ndarray) -> Block:
    rows = matrix[posts]
    places = np.repeat(np.arange(len(posts)), np.diff(rows.indptr))
    edges = {"source": places, "post": rows.indices, "score": rows.data}
    return take_rows(edges, is_born[rows.indices])


def _stacked(slices: Iterator[tuple[Any, sparse.csr_matrix]]) -> sparse.csr_matrix:
    return sparse.vstack([rows for _, rows in slices], "csr")
