"""Training the learned scorer on a site's history, and trying it against the blend."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np

from hadoop.blocks import Block
from hadoop.kernels.als import AlsSettings
from hadoop.kernels.visits import DAY, LIKE
from hadoop.ranking import holdout
from hadoop.ranking.evidence import Evidence
from hadoop.ranking.fitting import best_weights
from hadoop.ranking.holdout import TOP
from hadoop.ranking.learned import (
    ALL_FEATURES,
    NO_LIBRARY,
    NOT_BETTER,
    SERVING,
    TOO_LITTLE_DATA,
    Learned,
    candidates_of,
)
from hadoop.ranking.live_signals import CIRCUMSTANCES
from hadoop.ranking.moments import PastDay, foreseeable_visits
from hadoop.ranking.scoring import Blend, Candidates, Scored
from hadoop.ranking.trial import Setup

FEWEST_VISITS = 1000
_ENOUGH_EXAMPLES, _MOST_A_DAY, _MOST_DAYS = 10_000, 1000, 90
# Each replayed day trains the other parts on all that came before it.
_EVENTS_REPLAYED, _FEWEST_DAYS = 5_000_000, 3
_SHARE_OF_VIEWS, _WORTH_OF_A_VIEW, _WORTH_OF_FINISHING = 0.5, 0.4, 0.7
# A list may be read hours after it was ranked, as a digest is. So some visits are also ranked
# from their day's start, and the scorer takes in some of the blend, which is tuned for that.
_SHARE_RANKED_EARLY, _SHARE_OF_BLEND = 0.4, 0.25
# The far ends of the sources teach little, and would double the memory.
_SHARE_OF_SOURCES = 0.5
_HELD_OUT_SHARE, _FEWEST_HELD_OUT_READERS = 0.15, 20
_FEWEST_TO_TRAIN_ON, _ROUNDS = 100, 80
_TREES = {
    "objective": "lambdarank",
    "lambdarank_truncation_level": 15,
    "num_leaves": 15,
    "learning_rate": 0.05,
    "min_data_in_leaf": 100,
    "max_bin": 63,
    "feature_fraction": 0.5,
    # More likes never lower a post, here either.
    "monotone_constraints": [1] * len(ALL_FEATURES) + [0] * len(CIRCUMSTANCES),
    # The same trees on every runner.
    "deterministic": True,
    "force_col_wise": True,
    "num_threads": 1,
    "verbose": -1,
}


@dataclass(frozen=True)
class Example:
    """A reader's candidates, as they were before they chose `post`."""

    user: int
    post: int
    worth: float
    candidates: Candidates


@dataclass(frozen=True)
class Outcome:
    # The figures that decided, for staff to see.
    trial: dict[str, Any]
    # The arguments of `Learned`, if it won.
    scorer: dict[str, Any] | None = None


class Learner:
    """Remembers each day's examples, so that learning again later adds only the new days."""

    def __init__(self, events: Block, setup: Setup, als: AlsSettings) -> None:
        self._events, self._setup, self._als = events, setup, als
        self._days: dict[int, list[Example]] = {}

    def learn(self, rival: Blend, end: int | None = None) -> Outcome:
        """From the days before `end`. The latest of them are held out for the trial."""
        days = self._examples_before(end)
        sizes = np.cumsum([len(day) for day in days])
        held = int(np.searchsorted(sizes, _HELD_OUT_SHARE * sizes.max(initial=0))) + 1
        later = list(chain(*days[:held]))
        earlier = [one for one in chain(*days[held:]) if one.post in one.candidates.posts]
        readers = {one.user for one in later}
        if len(readers) < _FEWEST_HELD_OUT_READERS or len(earlier) < _FEWEST_TO_TRAIN_ON:
            return Outcome({"state": TOO_LITTLE_DATA})
        try:
            scorer = _trained(earlier, rival)
        # Its wheel leaves it to the system to provide OpenMP.
        except OSError:
            return Outcome({"state": NO_LIBRARY})
        trial = _tried(Learned(**scorer), rival, later)
        return Outcome(trial, scorer if trial["state"] == SERVING else None)

    def _examples_before(self, end: int | None) -> list[list[Example]]:
        """By day, latest first."""
        events = holdout.before(self._events, end)
        if not holdout.is_dated(events):
            return []
        count = np.clip(_EVENTS_REPLAYED // len(events["time"]), _FEWEST_DAYS, _MOST_DAYS)
        days, visits = np.unique(foreseeable_visits(events)["time"] // DAY, return_counts=True)
        if np.minimum(visits[-count:], _MOST_A_DAY).sum() < FEWEST_VISITS:
            return []
        known, self._days = self._days, {}
        for day in days[::-1][:count].tolist():
            self._days[day] = known[day] if day in known else list(self._examples_of(day))
            if sum(map(len, self._days.values())) >= _ENOUGH_EXAMPLES:
                break
        return list(self._days.values())

    def _examples_of(self, number: int) -> Iterator[Example]:
        day = PastDay(self._events, number, self._setup, self._als)
        if not day.trial.is_born.any():
            return
        visits, chance = day.visits(), np.random.default_rng(abs(number))
        is_liked = visits["kind"] >= LIKE
        of_views = np.where(visits.get("finished", False), _WORTH_OF_FINISHING, _WORTH_OF_A_VIEW)
        worth = np.where(is_liked, 1, of_views)
        rows = np.flatnonzero(is_liked | (chance.random(len(is_liked)) < _SHARE_OF_VIEWS))
        rows = np.sort(chance.permutation(rows)[:_MOST_A_DAY])
        was_known = day.trial.is_born[visits["post"][rows]]
        was_known &= np.isin(visits["user"][rows], day.trial.fold.past["user"])
        early = rows[was_known & (chance.random(len(rows)) < _SHARE_RANKED_EARLY)]
        times = [*[day.start] * len(early), *visits["time"][rows].tolist()]
        for row, now in zip([*early, *rows], times, strict=True):
            user, post = int(visits["user"][row]), int(visits["post"][row])
            evidence = Evidence(day.model(now), day.history(user, now))
            if evidence.model.recent:
                found = candidates_of(evidence, _SHARE_OF_SOURCES)
                halves = {name: one.astype(np.float16) for name, one in found.features.items()}
                yield Example(user, post, worth[row], Candidates(found.posts, halves))


def _trained(examples: Sequence[Example], blend: Blend) -> dict[str, Any]:
    import lightgbm

    names = [*ALL_FEATURES, *CIRCUMSTANCES]
    lengths = np.array([len(one.candidates.posts) for one in examples])
    table = np.empty((lengths.sum(), len(names)), np.float32, order="F")
    for one, end, length in zip(examples, lengths.cumsum(), lengths, strict=True):
        table[end - length : end] = one.candidates.table(blend.half_life, names)
    is_chosen = np.concatenate([one.candidates.posts == one.post for one in examples])
    worth = np.repeat(np.array([one.worth for one in examples], np.float32), lengths)
    features = table[:, : len(ALL_FEATURES)]
    weights = best_weights(features, is_chosen * worth, lengths, ALL_FEATURES)[1].round(3)
    scores = features @ weights.astype(np.float32)
    rows = lightgbm.Dataset(table, is_chosen, weight=worth, group=lengths, init_score=scores)
    # Its features come first among these.
    weights[: len(blend.vector)] += _SHARE_OF_BLEND * blend.vector
    return {
        "half_life": blend.half_life,
        "weights": dict(zip(names, weights.tolist() + [0] * len(CIRCUMSTANCES), strict=True)),
        "trees": lightgbm.train(_TREES, rows, _ROUNDS).model_to_string(),
    }


def _tried(learned: Learned, rival: Blend, examples: Sequence[Example]) -> dict[str, Any]:
    """It wins by two standard errors. One reader's cases are alike, so readers are the unit."""
    worth = np.array([one.worth for one in examples])
    worth /= worth.sum()
    own, other = (
        np.array([_ndcg(scorer.scored(one.candidates), one.post) for one in examples])
        for scorer in (learned, rival)
    )
    lead = worth @ (own - other)
    readers = np.unique([one.user for one in examples], return_inverse=True)[1]
    error = np.linalg.norm(np.bincount(readers, worth * (own - other - lead)))
    return {
        "state": SERVING if lead > 2 * error else NOT_BETTER,
        "cases": len(examples),
        "ndcg": round(float(worth @ own), 4),
        "ndcg_of_blend": round(float(worth @ other), 4),
    }


def _ndcg(scored: Scored, post: int) -> float:
    return float(np.sum(1 / np.log2(np.flatnonzero(scored.posts[:TOP] == post) + 2)))
