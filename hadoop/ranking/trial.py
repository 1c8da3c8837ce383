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
from hadoop.kernels.visits import capped, linking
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

    @cached_property
    def model(self) -> Model:
        return Model(self)

    def history(self, user: int) -> History:
        return History(rows_of(self.fold.past, user))

    def neighbors(self, part: str, posts: np.ndarray) -> Block:
        rows = self._matrices[part][posts]
        places = np.repeat(np.arange(len(posts)), np.diff(rows.indptr))
        edges = {"source": places, "post": rows.indices, "score": rows.data}
        return take_rows(edges, self.is_born[rows.indices])

    def arrays(self, part: str, make: Callable[[Block], T]) -> T:
        setup, past = self._setup, self.fold.past
        if part == "trends":
            return make(trending.heat_of(past, int(past["time"].max())))
        visits, settings = capped(linking(past), setup.cap), self._als_settings
        return make(als.train(visits, settings, setup.threads) | settings.as_arrays())

    def by_item_cf(self, user: int, count: int) -> list[Pick]:
        own = rows_of(self._events_by_user, user)
        best = item_cf.best_posts(own, self._by_co_occurrence, self._setup.size, count)[1]
        order = np.lexsort((best.indices, -best.data))
        return [Pick(int(best.indices[at]), float(best.data[at]), TASTE) for at in order]

    @cached_property
    def _matrices(self) -> dict[str, sparse.csr_matrix]:
        setup, past = self._setup, self.fold.past
        posts, walk = np.arange(setup.size), rp3.steps(past, setup.cap)
        totals = rp3.post_totals(walk, setup.size)
        of_ranked_readers = np.unique(past["post"][np.isin(past["user"], self.fold.users())])
        pairs = co_readers.pairs_of(walk)
        return {
            RP3: _stacked(rp3.walk_neighbors(walk, totals, posts, setup.neighbors, setup.threads)),
            CO_READERS: _stacked(
                co_readers.beyond_chance(
                    walk, totals, pairs, posts, co_readers.NEIGHBORS_KEPT, setup.threads
                )
            ),
            CONTENT: setup.content(np.flatnonzero(self.is_born), of_ranked_readers),
        }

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


def _stacked(slices: Iterator[tuple[Any, sparse.csr_matrix]]) -> sparse.csr_matrix:
    return sparse.vstack([rows for _, rows in slices], "csr")
