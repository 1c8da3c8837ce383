"""Choosing the blend under which readers' hidden visits were likeliest.

A reader is taken to pick among their candidates in proportion to exp(weights . features).
That likelihood is concave in the weights, so there is one best answer and no search.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize

from hadoop.ranking.scoring import Blend, Candidates
from hadoop.ranking.signals import FEATURES, HALF_LIVES, Feature

FEWEST_CASES = 50
# How hard the weights are pulled toward the usual ones, in units of about one case.
_PULL = 3.0


@dataclass(frozen=True)
class Case:
    """One reader's candidates, and how much they turned out to want each."""

    candidates: Candidates
    wanted: np.ndarray


def fit(cases: Sequence[Case]) -> Blend:
    cases = [case for case in cases if case.wanted.any()]
    if len(cases) < FEWEST_CASES:
        return Blend()
    every = Candidates(
        np.concatenate([case.candidates.posts for case in cases]),
        {
            name: np.concatenate([case.candidates.features[name] for case in cases])
            for name in FEATURES
        },
    )
    wanted = np.concatenate([case.wanted for case in cases])
    lengths = np.array([len(case.wanted) for case in cases])
    has_times = any(values.ndim > 1 and values.any() for values in every.features.values())
    half_lives = HALF_LIVES if has_times else [Blend.half_life]
    fits = {
        hours: best_weights(every.table(hours, FEATURES), wanted, lengths, FEATURES)
        for hours in half_lives
    }
    half_life = min(fits, key=lambda hours: fits[hours][0])
    weights = fits[half_life][1].round(3).tolist()
    return Blend(half_life, dict(zip(FEATURES, weights, strict=True)))


def best_weights(
    rows: np.ndarray, wanted: np.ndarray, lengths: np.ndarray, features: Mapping[str, Feature]
) -> tuple[float, np.ndarray]:
    """The loss and the weights, for cases of these `lengths` whose rows follow one another."""
    starts = lengths.cumsum() - lengths
    usual = np.array([feature.usual_weight for feature in features.values()])
    mass = np.add.reduceat(wanted, starts)
    columns = np.ascontiguousarray(rows.T)
    observed = (columns @ wanted).astype(float)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = weights.astype(np.float32) @ columns
        peaks = np.maximum.reduceat(scores, starts)
        odds = np.exp(scores - np.repeat(peaks, lengths))
        sums = np.add.reduceat(odds, starts)
        expected = columns @ (odds * np.repeat(mass / sums, lengths))
        drift = weights - usual
        value = mass @ (np.log(sums) + peaks).astype(float) - observed @ weights
        return value + _PULL * drift @ drift / 2, expected - observed + _PULL * drift

    bounds = [(feature.lowest_weight, None) for feature in features.values()]
    best = minimize(loss, usual, jac=True, method="L-BFGS-B", bounds=bounds, tol=1e-5)
    return best.fun, best.x
