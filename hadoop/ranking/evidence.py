"""What each part of the model says of every post, to one reader."""

from functools import cached_property

import numpy as np

from hadoop.blocks import Block, is_among
from hadoop.ranking.history import History
from hadoop.ranking.lately import Lately
from hadoop.ranking.model import NEIGHBOR_PARTS, Model

ALS = "als"
# What readers did with a post counts half once it has this many of them.
_READERS_FOR_HALF_TRUST = 3


class Evidence:
    def __init__(self, model: Model, history: History) -> None:
        self.model, self.history = model, history
        self.edges = {part: model.neighbors(part, history.posts) for part in NEIGHBOR_PARTS}
        self._scores = {part: self._summed(edges) for part, edges in self.edges.items()}
        self._scores[ALS] = als_scores(model, history)

    def best(self, part: str, count: int) -> np.ndarray:
        return best_of(self._scores[part], count)

    def scores(self, part: str, posts: np.ndarray) -> np.ndarray:
        return self._scores[part].take(posts, mode="clip").clip(min=0)

    def trust(self, posts: np.ndarray) -> np.ndarray:
        return trust_of(self.model.trends.readers(posts))

    @cached_property
    def lately(self) -> Lately:
        """Only for a model that has recent visits."""
        assert self.model.recent
        return Lately(self.model, self.model.recent, self.history)

    @cached_property
    def trust_in_history(self) -> float:
        """The reader's best-known post sets it, since one such post is enough to go by."""
        return float(self.trust(self.history.posts).max(initial=0))

    def causes(self, part: str, posts: np.ndarray) -> dict[int, tuple[int, int, float]]:
        """For each post: the reader's post that adds most to it, its kind, and the edge's score."""
        edges, history = self.edges[part], self.history
        rows = np.flatnonzero(is_among(edges["post"], posts))
        rows = rows[np.argsort(edges["score"][rows] * history.weights[edges["source"][rows]])[::-1]]
        targets, strongest = np.unique(edges["post"][rows], return_index=True)
        places, scores = edges["source"][rows[strongest]], edges["score"][rows[strongest]]
        columns = (one.tolist() for one in (history.posts[places], history.kinds[places], scores))
        return dict(zip(targets.tolist(), zip(*columns, strict=True), strict=True))

    def _summed(self, edges: Block) -> np.ndarray:
        shares = edges["score"] * self.history.weights[edges["source"]]
        # The spare last place is the 0 that every later post reads.
        size = int(edges["post"].max(initial=0)) + 2
        return _without(np.bincount(edges["post"], shares, size), self.history.touched)


def trust_of(readers: np.ndarray) -> np.ndarray:
    """From 0 to 1: how much evidence so many readers add up to."""
    return readers / (readers + _READERS_FOR_HALF_TRUST)


def als_scores(model: Model, history: History) -> np.ndarray:
    if not (len(history.posts) and model.factors):
        return np.zeros(1)
    return _without(model.factors.for_reader(history.posts, history.weights), history.touched)


def best_of(scores: np.ndarray, count: int) -> np.ndarray:
    """The places of the highest positive scores, best first."""
    places = np.flatnonzero(scores > 1e-9)
    if len(places) > count:
        places = np.sort(places[np.argpartition(-scores[places], count)[:count]])
    return places[np.argsort(-scores[places], kind="stable")]


def _without(scores: np.ndarray, posts: np.ndarray) -> np.ndarray:
    scores[posts[posts < len(scores)]] = 0
    return scores
