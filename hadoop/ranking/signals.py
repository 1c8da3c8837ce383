"""Where `default` finds its candidates, and the features that it scores them by.

Each source and each feature is one declaration here. The usual weights serve a site with too
little data, so they favor the subject; tuning raises readers' behavior where it proves itself.

No feature may fall as a post gains likes, and no weight may be negative. So what counts against
a much-shown post is its age and its passers, never its readers.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from hadoop.kernels.trending import HALF_LIFE_HOURS, PLAIN_HALF_LIFE
from hadoop.ranking.evidence import ALS, Evidence, trust_of
from hadoop.ranking.model import CO_READERS, CONTENT, RP3
from hadoop.ranking.picks import READERS, SUBJECT, TASTE, TRENDING

# Tuning picks one. The slow trend's half-life is 16 times as long, two places on.
HALF_LIVES = HALF_LIFE_HOURS[:-2]

SOURCES: dict[str, Callable[[Evidence], np.ndarray]] = {
    "neighbors": lambda said: said.best(RP3, 100),
    "co_readers": lambda said: said.best(CO_READERS, 20),
    "content": lambda said: said.best(CONTENT, 60),
    "als": lambda said: said.best(ALS, 60),
    "trend": lambda said: said.model.trends.best(PLAIN_HALF_LIFE, said.history.touched, 100),
    "slow_trend": lambda said: said.model.trends.best(HALF_LIVES[-1], said.history.touched, 40),
}

# A value for each candidate, or a column of them for each of HALF_LIVES.
Values = Callable[[Evidence, np.ndarray], np.ndarray]


@dataclass(frozen=True)
class Feature:
    values: Values
    usual_weight: float
    # The least that tuning may give it.
    lowest_weight: float
    # The reason that it speaks for.
    reason: str | None


FEATURES: dict[str, Feature] = {}


def declaring(
    features: dict[str, Feature], usual: float, *, lowest: float = 0, reason: str | None = None
) -> Callable[[Values], Values]:
    """The function's name is the feature's, in stored blends and in the API."""

    def declare(values: Values) -> Values:
        features[values.__name__] = Feature(values, usual, lowest, reason)
        return values

    return declare


_feature = partial(declaring, FEATURES)


@_feature(0.4, lowest=0.1, reason=READERS)
def neighbors(said: Evidence, posts: np.ndarray) -> np.ndarray:
    return np.log1p(10 * _by_readers(said, RP3, posts, 1e-9))


@_feature(0.3, reason=READERS)
def closest_neighbors(said: Evidence, posts: np.ndarray) -> np.ndarray:
    return _by_readers(said, RP3, posts, 1e-9)


@_feature(0.0, reason=READERS)
def neighbors_per_reader(said: Evidence, posts: np.ndarray) -> np.ndarray:
    """A new post's few readers may all be like this one, yet add up to little."""
    scores = said.scores(RP3, posts) / (said.model.trends.passers(posts) + 2) ** 0.7
    return np.log1p(10 * scores / (scores.max(initial=0) + 1e-9))


@_feature(0.05)
def agreement(said: Evidence, posts: np.ndarray) -> np.ndarray:
    """Many of the reader's posts leading to a candidate say more than one close one."""
    leading = np.bincount(said.edges[RP3]["post"], minlength=posts.max(initial=0) + 1)
    return np.log1p(leading[posts])


@_feature(1.5, reason=READERS)
def co_readers(said: Evidence, posts: np.ndarray) -> np.ndarray:
    return np.log1p(5 * _share_of_best(said, CO_READERS, posts, 0.2))


@_feature(0.2, reason=TASTE)
def als(said: Evidence, posts: np.ndarray) -> np.ndarray:
    return np.log1p(5 * _by_readers(said, ALS, posts, 0.02))


@_feature(3.0, lowest=0.2, reason=SUBJECT)
def content(said: Evidence, posts: np.ndarray) -> np.ndarray:
    return np.log1p(5 * _share_of_best(said, CONTENT, posts, 0.05))


@_feature(0.0)
def popularity(said: Evidence, posts: np.ndarray) -> np.ndarray:
    return np.log1p(said.model.trends.readers(posts))


@_feature(0.0)
def passed_over(said: Evidence, posts: np.ndarray) -> np.ndarray:
    return -np.log1p(said.model.trends.passers(posts))


@_feature(0.0)
def little_seen(said: Evidence, posts: np.ndarray) -> np.ndarray:
    """Where readers prove reliable, tuning gives back what doubt took from a little-read post."""
    return 1 - trust_of(said.model.trends.passers(posts))


@_feature(0.0)
def newness(said: Evidence, posts: np.ndarray) -> np.ndarray:
    return -np.log1p(said.model.trends.ages(posts))


@_feature(0.1, reason=TRENDING)
def trend(said: Evidence, posts: np.ndarray) -> np.ndarray:
    return _trends(said, posts)[:, :-2]


@_feature(0.05, reason=TRENDING)
def slow_trend(said: Evidence, posts: np.ndarray) -> np.ndarray:
    return _trends(said, posts)[:, 2:]


def _share_of_best(said: Evidence, part: str, posts: np.ndarray, noise: float) -> np.ndarray:
    """Scores no higher than `noise` are not scaled up to a signal."""
    scores = said.scores(part, posts)
    return scores / (scores.max(initial=0) + noise)


def _by_readers(said: Evidence, part: str, posts: np.ndarray, noise: float) -> np.ndarray:
    return _share_of_best(said, part, posts, noise) * said.trust(posts) * said.trust_in_history


def _trends(said: Evidence, posts: np.ndarray) -> np.ndarray:
    """One candidate's readers vouch for no other, which might then overtake it."""
    trust = np.maximum(said.trust(posts), said.trust_in_history)
    return np.log1p(100 * said.model.trends.relative(posts)) * trust[:, None]
