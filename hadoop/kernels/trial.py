"""Every model built in memory from a fold's past, by the kernels that the jobs call."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import sparse

from hadoop.blocks import Block, take_rows
from hadoop.kernels import als, item_cf, rp3, trending
from hadoop.kernels.algorithms import ALGORITHMS
from hadoop.kernels.holdout import Fold, rows_of
from hadoop.kernels.ranking import CONTENT, READERS, Blend, History, Model
from hadoop.kernels.sparse import TopProduct
from hadoop.kernels.visits import capped


@dataclass(frozen=True)
class Setup:
    """What the jobs are run with. `size` is one more than the highest post id."""

    size: int
    content: sparse.csr_matrix
    neighbors: int
    item_cf_neighbors: int
    cap: int
    threads: int = 1


class Trial:
    def __init__(self, fold: Fold, setup: Setup, als_settings: als.AlsSettings) -> None:
        self.fold, self._setup, self._als_settings = fold, setup, als_settings
        self.is_born = np.bincount(fold.past["post"], minlength=setup.size) > 0

    def history(self, user: int) -> History:
        return History(rows_of(self.fold.past, user))

    @cached_property
    def model(self) -> Model:
        setup, past = self._setup, self.fold.past
        walk = rp3.steps(past, setup.cap)
        totals, posts = rp3.post_totals(walk, setup.size), np.arange(setup.size)
        near = rp3.walk_neighbors(walk, totals, posts, setup.neighbors, setup.threads)
        matrices = {
            READERS: sparse.vstack([rows for _, rows in near], "csr"),
            CONTENT: setup.content,
        }
        is_born = self.is_born

        def neighbors(method: str, sources: np.ndarray) -> Block:
            rows = matrices[method][sources]
            places = np.repeat(np.arange(len(sources)), np.diff(rows.indptr))
            edges = {"source": places, "post": rows.indices, "score": rows.data}
            return take_rows(edges, is_born[rows.indices])

        factors = als.train(capped(past, setup.cap), self._als_settings, setup.threads)
        trends = trending.Trends(trending.heat_of(past, int(past["time"].max())))
        return Model(neighbors, trends, als.Factors(factors, self._als_settings), Blend())

    def ranking(self, algorithm: str, user: int, count: int, blend: Blend) -> list[int]:
        if algorithm == "item-cf":
            own = rows_of(self._events_by_user, user)
            best = item_cf.best_posts(own, self._by_co_occurrence, self._setup.size, count)[1]
            return best.indices[np.lexsort((best.indices, -best.data))].tolist()
        picks = ALGORITHMS[algorithm](replace(self.model, blend=blend), self.history(user), count)
        return [pick.post for pick in picks]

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
        return TopProduct(sparse.vstack([rows for _, rows in slices], "csr"))
