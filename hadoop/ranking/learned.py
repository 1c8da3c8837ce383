"""The learned scorer: a weighted sum of all features, and boosted trees that correct it."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import orjson

from hadoop.blocks import Block
from hadoop.ranking.evidence import Evidence
from hadoop.ranking.live_signals import CIRCUMSTANCES, LIVE_FEATURES, LIVE_SOURCES
from hadoop.ranking.scoring import Candidates, Scored
from hadoop.ranking.signals import FEATURES, SOURCES

ALL_SOURCES, ALL_FEATURES = SOURCES | LIVE_SOURCES, FEATURES | LIVE_FEATURES
# How the last try at learning one ended.
SERVING, NOT_BETTER, TOO_LITTLE_DATA, NO_LIBRARY = STATES = (
    "serving",
    "not-better",
    "too-little-data",
    "no-library",
)


def candidates_of(evidence: Evidence, share: float = 1) -> Candidates:
    """From the best `share` of each source."""
    found = [source(evidence) for source in ALL_SOURCES.values()]
    posts = np.unique(np.concatenate([one[: int(np.ceil(share * len(one)))] for one in found]))
    features = Candidates.described(evidence, posts, ALL_FEATURES).features
    for name, value in CIRCUMSTANCES.items():
        features[name] = np.full(len(posts), value(evidence), np.float32)
    return Candidates(posts, features)


class Learned:
    """`weights` names the trees' columns, in order. Circumstances weigh 0."""

    def __init__(self, half_life: int, weights: Mapping[str, float], trees: str) -> None:
        # Late, since most sites never have one.
        from lightgbm import Booster

        self._names, self._trees = list(weights), Booster(model_str=trees)
        self._half_life = half_life
        self._weights = np.array(list(weights.values()), np.float32)
        self._reasons = [
            ALL_FEATURES[name].reason if name in ALL_FEATURES else None for name in weights
        ]

    @staticmethod
    def as_arrays(record: Mapping[str, Any]) -> Block:
        return {"record": np.frombuffer(orjson.dumps(record), np.uint8)}

    @classmethod
    def of_arrays(cls, arrays: Block) -> "Learned | None":
        """None if it was fitted on a feature that no longer exists."""
        record = orjson.loads(arrays["record"].tobytes())
        is_known = record["weights"].keys() <= ALL_FEATURES.keys() | CIRCUMSTANCES.keys()
        return cls(**record) if is_known else None

    def scored(self, candidates: Candidates) -> Scored:
        """The trees never fall with a feature, so each adds at least its weighted share."""
        table = candidates.table(self._half_life, self._names)
        shares = table * self._weights
        corrections = self._trees.predict(table, num_threads=1) if len(table) else 0
        return Scored.of(candidates.posts, shares.sum(axis=1) + corrections, shares, self._reasons)
