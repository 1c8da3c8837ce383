"""Ranking posts for one reader. Pages, commands, tuning and evaluation all rank with this."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from hadoop.blocks import Block
from hadoop.kernels.als import Factors
from hadoop.kernels.trending import HALF_LIFE_HOURS, PLAIN_HALF_LIFE, Trends
from hadoop.kernels.visits import NO_TIME, WEIGHT_OF_KIND

READERS, CONTENT = "rp3", "content"
HISTORY_LENGTH = 300
# Each source's best posts are the candidates that get scored.
_CANDIDATES = {READERS: 100, CONTENT: 40, "als": 60, "trend": 100, "slow trend": 40}

# Weights for a site with too little data, which tuning also starts from and leans toward.
USUAL_WEIGHTS = {
    "neighbors": 1.2,
    "closest_neighbors": 1.0,
    "agreement": 0.2,
    "als": 0.6,
    "content": 1.0,
    "popularity": -0.2,
    "trend": 0.25,
    "slow_trend": 0.15,
}
# The slow trend's half-life is 16 times the chosen one, two places on.
HALF_LIVES = HALF_LIFE_HOURS[:-2]


@dataclass(frozen=True)
class Blend:
    half_life: int = PLAIN_HALF_LIFE
    weights: Mapping[str, float] = field(default_factory=USUAL_WEIGHTS.copy)

    @property
    def vector(self) -> np.ndarray:
        return np.array([self.weights[name] for name in USUAL_WEIGHTS], np.float32)


@dataclass(frozen=True)
class Model:
    # Given a method and posts: rows of `source` (a place among those posts), `post` and `score`.
    neighbors: Callable[[str, np.ndarray], Block]
    trends: Trends
    factors: Factors | None
    blend: Blend


class History:
    """What one reader did, from their visits. The latest ones count for more."""

    def __init__(self, visits: Block) -> None:
        latest = np.lexsort((-visits["post"], -visits["time"]))[:HISTORY_LENGTH]
        self.touched = visits["post"]
        self.posts, self.kinds = visits["post"][latest], visits["kind"][latest]
        is_dated = visits["time"][latest] != NO_TIME
        self.weights = WEIGHT_OF_KIND[self.kinds] * (1 + is_dated / (1 + np.arange(len(latest))))


class Evidence:
    """The candidates for one reader, and what each source says of them."""

    def __init__(self, model: Model, history: History) -> None:
        self.model, self.history = model, history
        self.edges = {name: model.neighbors(name, history.posts) for name in (READERS, CONTENT)}
        self._dense = {name: self._summed(edges) for name, edges in self.edges.items()}
        self._dense["als"] = als_scores(model, history)
        trends = {"trend": PLAIN_HALF_LIFE, "slow trend": HALF_LIVES[-1]}
        found = [best_of(scores, _CANDIDATES[name]) for name, scores in self._dense.items()] + [
            model.trends.best(hours, history.touched, _CANDIDATES[name])
            for name, hours in trends.items()
        ]
        self.posts = np.unique(np.concatenate(found))

    def scores(self, source: str, posts: np.ndarray) -> np.ndarray:
        return self._dense[source].take(posts, mode="clip").clip(min=0)

    @cached_property
    def table(self) -> np.ndarray:
        """A row a candidate: the first six features of the blend, then a trend a half-life."""
        # ALS gives noise where it knows nothing, which must not be scaled up to a signal.
        near, als, content = (
            scores / (scores.max(initial=0) + floor)
            for source, floor in ((READERS, 1e-9), ("als", 0.02), (CONTENT, 0.05))
            for scores in [self.scores(source, self.posts)]
        )
        # Many of the reader's posts leading to a candidate say more than one close one.
        leading = np.bincount(self.edges[READERS]["post"], minlength=len(self._dense[READERS]))
        agreement = np.log1p(leading.take(self.posts, mode="clip"))
        columns = [np.log1p(10 * near), near, agreement, np.log1p(5 * als), np.log1p(5 * content)]
        popularity = np.log1p(self.model.trends.readers(self.posts))
        trends = np.log1p(100 * self.model.trends.relative(self.posts))
        return np.column_stack([*columns, popularity, trends]).astype(np.float32)

    def _summed(self, edges: Block) -> np.ndarray:
        shares = edges["score"] * self.history.weights[edges["source"]]
        # The spare last place is the 0 that every later post reads.
        size = int(edges["post"].max(initial=0)) + 2
        return _without(np.bincount(edges["post"], shares, size), self.history.touched)


def features(table: np.ndarray, half_life: int) -> np.ndarray:
    """The columns of `Evidence.table` that USUAL_WEIGHTS names."""
    trend = 6 + HALF_LIFE_HOURS.index(half_life)
    return table[:, [*range(6), trend, trend + 2]]


def als_scores(model: Model, history: History) -> np.ndarray:
    if not (model.factors and len(history.posts)):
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
