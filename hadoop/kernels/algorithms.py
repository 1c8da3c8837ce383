"""The algorithms that rank at request time, each with the reason for every post it offers."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from hadoop.kernels.ranking import (
    CONTENT,
    READERS,
    Evidence,
    History,
    Model,
    als_scores,
    best_of,
    features,
)
from hadoop.kernels.trending import HALF_LIFE_HOURS, PLAIN_HALF_LIFE

TASTE, TRENDING, POPULAR = "taste", "trending", "popular"


class Pick(NamedTuple):
    post: int
    score: float
    # READERS, CONTENT, TASTE, TRENDING or POPULAR; pages add their own.
    reason: str
    # The reader's own post that counted most, and what they did with it.
    cause: int = 0
    kind: int = 0


def blended(model: Model, history: History, count: int) -> list[Pick]:
    if not len(history.posts):
        return trending(model, history, count, model.blend.half_life)
    evidence = Evidence(model, history)
    parts = features(evidence.table, model.blend.half_life) * model.blend.vector
    scores = parts.sum(axis=1)
    best = np.argsort(-scores, kind="stable")[:count]
    near, closest, _, als, content, _, trend, slow_trend = parts[best].T
    # The reason is the source that added most. Trends lift every post of an active site,
    # so only their lead over the usual candidate counts.
    lead = trend + slow_trend - np.median(parts[:, -2:].sum(axis=1) if len(parts) else 0)
    strengths = [np.full(len(best), 1e-6), near + closest, content, als / 2, lead / 2]
    names = np.array([POPULAR, READERS, CONTENT, TASTE, TRENDING])[np.argmax(strengths, axis=0)]
    posts = evidence.posts[best]
    causes = {source: _causes(evidence, source, posts) for source in (READERS, CONTENT)}
    chances = np.exp(scores[best] - scores.max(initial=-np.inf))
    return [
        Pick(post, chance, name, *causes.get(name, {}).get(post, ()))
        for post, chance, name in zip(posts.tolist(), chances.tolist(), names.tolist(), strict=True)
    ]


def als(model: Model, history: History, count: int) -> list[Pick]:
    scores = als_scores(model, history)
    return [Pick(post, float(scores[post]), TASTE) for post in best_of(scores, count).tolist()]


def trending(
    model: Model, history: History, count: int, half_life: int = PLAIN_HALF_LIFE
) -> list[Pick]:
    posts = model.trends.best(half_life, history.touched, count)
    scores = model.trends.relative(posts)[:, HALF_LIFE_HOURS.index(half_life)]
    return [
        Pick(post, score, TRENDING if score > 0.01 else POPULAR)
        for post, score in zip(posts.tolist(), scores.tolist(), strict=True)
    ]


ALGORITHMS: dict[str, Callable[[Model, History, int], list[Pick]]] = {
    "default": blended,
    "als": als,
    "trending": trending,
}


def _causes(evidence: Evidence, source: str, posts: np.ndarray) -> dict[int, tuple[int, int]]:
    edges, history = evidence.edges[source], evidence.history
    rows = np.flatnonzero(np.isin(edges["post"], posts))
    rows = rows[np.argsort(edges["score"][rows] * history.weights[edges["source"][rows]])[::-1]]
    targets, strongest = np.unique(edges["post"][rows], return_index=True)
    places = edges["source"][rows[strongest]]
    causes = zip(history.posts[places].tolist(), history.kinds[places].tolist(), strict=True)
    return dict(zip(targets.tolist(), causes, strict=True))
