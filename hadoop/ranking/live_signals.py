"""The sources and features that the learned scorer has beyond those of `signals`.

They depend on the moment, and follow the same rule: none may fall as a post gains likes.
Those with a reason are 0 for a post that the reason does not fit.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from hadoop.blocks import is_among
from hadoop.kernels.trending import HALF_LIFE_HOURS
from hadoop.kernels.visits import HOUR, LIKE
from hadoop.ranking.evidence import Evidence, best_of
from hadoop.ranking.picks import HISTORY, TASTE, TRENDING
from hadoop.ranking.signals import Feature, declaring

# How many of the reader's latest posts show where they are, and what their habits are.
_TRAIL, _HABITS = 20, 50


def _untouched(said: Evidence, posts: np.ndarray) -> np.ndarray:
    return posts[~is_among(posts, said.history.touched)]


def _read_by_the_like(said: Evidence) -> np.ndarray:
    lately = said.lately
    scores = lately.alike_just_now.copy()
    scores[lately.recent.columns_of(said.history.touched)] = 0
    return lately.recent.posts[best_of(scores, 30)]


LIVE_SOURCES: dict[str, Callable[[Evidence], np.ndarray]] = {
    "fast_trend": lambda said: said.model.trends.best(HALF_LIFE_HOURS[0], said.history.touched, 60),
    "alike_just_now": _read_by_the_like,
    "beside_last_post": lambda said: _untouched(
        said, said.model.trends.born_around(said.lately.births[0], 12)
    ),
}

LIVE_FEATURES: dict[str, Feature] = {}
_feature = partial(declaring, LIVE_FEATURES, 0.0)

# The same for all of a reader's candidates, so trees may use them either way.
CIRCUMSTANCES: dict[str, Callable[[Evidence], float]] = {
    "hours_away": lambda said: np.log(said.lately.hours_away + 0.01),
    "posts_read": lambda said: np.log(len(said.history.posts)),
    "share_liked": lambda said: (said.history.kinds >= LIKE).mean(),
    "usual_age": lambda said: np.mean(_ages_when_read(said)),
}


@_feature(reason=TRENDING)
def last_minutes(said: Evidence, posts: np.ndarray) -> np.ndarray:
    return np.log1p(100 * _heat(said, posts, 0.25))


@_feature(reason=TRENDING)
def last_hours_on_return(said: Evidence, posts: np.ndarray) -> np.ndarray:
    return _against_best(_heat(said, posts, 1)) * (1 - said.lately.presence)


@_feature(reason=TRENDING)
def last_day_for_newcomers(said: Evidence, posts: np.ndarray) -> np.ndarray:
    return _against_best(_heat(said, posts, 16)) * 20 / (len(said.history.posts) + 20)


@_feature(reason=TRENDING)
def fresh_likes(said: Evidence, posts: np.ndarray) -> np.ndarray:
    lately = said.lately
    return np.log1p(20 * lately.of(lately.recent.heat(4, lately.now, of_likes=True), posts))


@_feature()
def like_rate(said: Evidence, posts: np.ndarray) -> np.ndarray:
    lately = said.lately
    likes = lately.of(lately.recent.heat(np.inf, lately.now, of_likes=True), posts)
    return np.log((likes + 0.5) / (said.model.trends.passers(posts) + 4))


@_feature()
def last_reader(said: Evidence, posts: np.ndarray) -> np.ndarray:
    lately = said.lately
    last = lately.of(lately.recent.first_and_last[1], posts)
    hours = np.where(last < 0, np.inf, lately.now - lately.recent.times[last]) / HOUR
    return -np.log(hours.clip(0.02, 10_000))


@_feature()
def youth(said: Evidence, posts: np.ndarray) -> np.ndarray:
    return -_log_hours(said.lately.now - _births(said, posts))


@_feature()
def newest_on_return(said: Evidence, posts: np.ndarray) -> np.ndarray:
    """Its place among the posts that the reader has not opened, newest first."""
    births, trends = _births(said, posts), said.model.trends
    own = np.sort(said.lately.births)
    newer = trends.born_after(births) - (len(own) - np.searchsorted(own, births, "right"))
    return -np.log1p(newer.clip(0, 100)) * (1 - said.lately.presence)


@_feature(reason=TASTE)
def alike_readers(said: Evidence, posts: np.ndarray) -> np.ndarray:
    return _against_best(said.lately.of(said.lately.alike, posts))


@_feature(reason=TASTE)
def alike_readers_just_now(said: Evidence, posts: np.ndarray) -> np.ndarray:
    return _against_best(said.lately.of(said.lately.alike_just_now, posts))


@_feature(reason=TASTE)
def share_of_alike_readers(said: Evidence, posts: np.ndarray) -> np.ndarray:
    passers = said.model.trends.passers(posts)
    return _against_best(said.lately.of(said.lately.alike, posts) / (passers + 2))


@_feature(reason=HISTORY)
def read_with_last_post(said: Evidence, posts: np.ndarray) -> np.ndarray:
    passers = said.model.trends.passers(posts)
    return _against_best(said.lately.of(said.lately.with_last_post, posts) / (passers + 2))


@_feature(reason=HISTORY)
def known_author(said: Evidence, posts: np.ndarray) -> np.ndarray:
    return np.log1p(30 * said.lately.liking_for_author(posts, _births(said, posts)))


@_feature()
def new_since_last_stay(said: Evidence, posts: np.ndarray) -> np.ndarray:
    return -np.log1p(said.lately.stays_since(_births(said, posts)))


@_feature()
def not_passed_by(said: Evidence, posts: np.ndarray) -> np.ndarray:
    """A reader who opened older posts while this one was there has probably seen it."""
    births, history = _births(said, posts)[:, None], said.history
    passed = (said.lately.births[:_TRAIL] < births) & (births < history.times[:_TRAIL])
    return -np.log1p(passed.sum(axis=1))


@_feature()
def beside_last_post(said: Evidence, posts: np.ndarray) -> np.ndarray:
    return -np.log1p(np.abs(_posts_further_down(said, posts))) / (1 + said.lately.hours_away)


@_feature()
def below_last_post(said: Evidence, posts: np.ndarray) -> np.ndarray:
    steps = _posts_further_down(said, posts)
    return np.log1p(50 * said.lately.presence * (steps > 0) / (1 + np.abs(steps)))


@_feature()
def usual_age_for_reader(said: Evidence, posts: np.ndarray) -> np.ndarray:
    """Some read each post in its first hour, and others browse the archive."""
    usual, ages = _ages_when_read(said), -youth(said, posts)
    weights = 1 / np.sqrt(1 + np.arange(len(usual)))
    return np.log((np.exp(-np.abs(ages[:, None] - usual)) @ weights + 0.3) / (weights.sum() + 1))


def _heat(said: Evidence, posts: np.ndarray, half_life: float) -> np.ndarray:
    lately = said.lately
    return lately.of(lately.recent.heat(half_life, lately.now), posts)


def _against_best(values: np.ndarray) -> np.ndarray:
    return np.log1p(100 * values / (values.max(initial=0) + 1e-9))


def _births(said: Evidence, posts: np.ndarray) -> np.ndarray:
    return said.model.trends.births(posts, said.lately.now)


def _log_hours(seconds: np.ndarray) -> np.ndarray:
    return np.log(seconds.clip(min=0) / HOUR + 0.1)


def _ages_when_read(said: Evidence) -> np.ndarray:
    return _log_hours(said.history.times[:_HABITS] - said.lately.births[:_HABITS])


def _posts_further_down(said: Evidence, posts: np.ndarray) -> np.ndarray:
    """In the list of all posts, newest first, counted from the reader's last one."""
    trends = said.model.trends
    return trends.born_after(_births(said, posts)) - trends.born_after(said.lately.births[:1])
