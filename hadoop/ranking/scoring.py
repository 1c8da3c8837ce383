"""The scorer: a weighted sum of named features."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from hadoop.kernels.trending import PLAIN_HALF_LIFE
from hadoop.ranking.evidence import Evidence
from hadoop.ranking.signals import FEATURES, HALF_LIVES, SOURCES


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


@dataclass(frozen=True)
class Candidates:
    posts: np.ndarray
    features: dict[str, np.ndarray]

    @classmethod
    def of(cls, evidence: Evidence) -> "Candidates":
        posts = np.unique(np.concatenate([source(evidence) for source in SOURCES.values()]))
        found = {name: feature.values(evidence, posts) for name, feature in FEATURES.items()}
        return cls(posts, {name: values.astype(np.float32) for name, values in found.items()})

    def table(self, half_life: int) -> np.ndarray:
        """A row for each post, and a column for each of FEATURES."""
        chosen = HALF_LIVES.index(half_life)
        return np.column_stack(
            [values if values.ndim == 1 else values[:, chosen] for values in self.features.values()]
        )

    def ranked(self, blend: Blend) -> tuple[np.ndarray, np.ndarray]:
        """The posts, best first, and what each feature adds to the score of each."""
        shares = self.table(blend.half_life) * blend.vector
        order = np.argsort(-shares.sum(axis=1), kind="stable")
        return self.posts[order], shares[order]
