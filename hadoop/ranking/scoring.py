"""Candidates with their named features, and the blend: a weighted sum of those."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from hadoop.kernels.trending import PLAIN_HALF_LIFE
from hadoop.ranking.evidence import Evidence
from hadoop.ranking.signals import FEATURES, HALF_LIVES, SOURCES, Feature


def usual_weights() -> dict[str, float]:
    return {name: feature.usual_weight for name, feature in FEATURES.items()}


@dataclass(frozen=True)
class Blend:
    half_life: int = PLAIN_HALF_LIFE
    weights: Mapping[str, float] = field(default_factory=usual_weights)

    @property
    def vector(self) -> np.ndarray:
        """A stored blend may name other features than today's. One that it lacks adds nothing,
        since the others' weights were fitted without it. An earlier version's may be negative.
        """
        return np.array([self.weights.get(name, 0) for name in FEATURES], np.float32).clip(0)

    def scored(self, candidates: "Candidates") -> "Scored":
        shares = candidates.table(self.half_life, FEATURES) * self.vector
        reasons = [feature.reason for feature in FEATURES.values()]
        return Scored.of(candidates.posts, shares.sum(axis=1), shares, reasons)


@dataclass(frozen=True)
class Candidates:
    posts: np.ndarray
    features: dict[str, np.ndarray]

    @classmethod
    def of(cls, evidence: Evidence) -> "Candidates":
        posts = np.unique(np.concatenate([source(evidence) for source in SOURCES.values()]))
        return cls.described(evidence, posts, FEATURES)

    @classmethod
    def described(
        cls, evidence: Evidence, posts: np.ndarray, features: Mapping[str, Feature]
    ) -> "Candidates":
        found = {name: feature.values(evidence, posts) for name, feature in features.items()}
        return cls(posts, {name: values.astype(np.float32) for name, values in found.items()})

    def table(self, half_life: int, names: Iterable[str]) -> np.ndarray:
        """A row for each post, and a column for each of the named features."""
        chosen, columns = HALF_LIVES.index(half_life), map(self.features.__getitem__, names)
        return np.array([one if one.ndim == 1 else one[:, chosen] for one in columns], np.float32).T


@dataclass(frozen=True)
class Scored:
    """Candidates, best first."""

    posts: np.ndarray
    scores: np.ndarray
    # A column for each feature: what it adds to each score, and the reason that it speaks for.
    shares: np.ndarray
    reasons: Sequence[str | None]

    @classmethod
    def of(
        cls,
        posts: np.ndarray,
        scores: np.ndarray,
        shares: np.ndarray,
        reasons: Sequence[str | None],
    ) -> "Scored":
        order = np.argsort(-scores, kind="stable")
        return cls(posts[order], scores[order], shares[order], reasons)

    def added_by(self, reason: str) -> np.ndarray:
        return self.shares[:, [one == reason for one in self.reasons]].sum(axis=1)
