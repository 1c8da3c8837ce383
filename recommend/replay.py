"""Replaying past days: ranking from the events so far, and scoring on the likes that followed."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

import numpy as np
from django.conf import settings

from blogrec.core.progress import progress
from hadoop.blocks import take_rows
from hadoop.kernels import rp3
from hadoop.kernels.visits import DAY, LIKE
from hadoop.ranking import holdout, lists
from hadoop.ranking.blended import Scorers
from hadoop.ranking.fitting import fit
from hadoop.ranking.history import History
from hadoop.ranking.holdout import TOP, rows_of
from hadoop.ranking.languages import POSTS_JUDGED, Languages
from hadoop.ranking.learned import Learned
from hadoop.ranking.learning import Learner
from hadoop.ranking.moments import PastDay
from hadoop.ranking.trial import Setup
from hadoop.ranking.tuning import best_tuner
from recommend.parts import PARTS_OF
from recommend.replay_log import Log
from recommend.replay_offer import PastOffer

# The job learns daily, which would make a replay several times as slow.
_DAYS_A_SCORER = 7


@dataclass(frozen=True)
class Case:
    # The Unix time of the ranking, which knows only of earlier events.
    time: int
    user: int
    wanted: np.ndarray


@dataclass(frozen=True)
class Outcome:
    algorithm: str
    case: Case
    ranking: list[int]


def replay(log: Log, days: range, *, live: bool) -> Iterator[Outcome]:
    """The blend is tuned again for each day, and the size of ALS once, on earlier days only."""
    events = log.events
    known_posts = len(np.unique(events["post"][events["time"] < days.start * DAY]))
    setup = Setup(
        log.size,
        log.content_among,
        rp3.neighbors_kept(known_posts),
        settings.RECOMMEND_NEIGHBORS,
        settings.RECOMMEND_USER_CAP,
    )
    tuner = best_tuner(events, setup, days.start)[0]
    tuner.scores_baselines = False
    learner, learned, learned_on = Learner(events, setup, tuner.als), None, None
    active = sorted(day for day in holdout.days_with_events(events) if day in days)
    for number in progress(active, "Replaying", unit="day"):
        day = PastDay(events, number, setup, tuner.als)
        found = _at_each_like(day) if live else _at_midnight(day)
        cases = [case for case in found if case.user in log.users]
        # Whether the day has cases is not known at its start, so it must not decide this.
        is_due = learned_on is None or number >= learned_on + _DAYS_A_SCORER
        if not (cases or is_due):
            continue
        blend = fit([example.case for example in tuner.examples_before(number)])
        if is_due:
            scorer = learner.learn(blend, number).scorer
            learned, learned_on = Learned(**scorer) if scorer else None, number
        yield from _ranked(log, day, Scorers(blend, learned), cases)


def _at_midnight(day: PastDay) -> Iterator[Case]:
    fold = day.trial.fold
    for user in fold.users(who_liked=True).tolist():
        hidden = rows_of(fold.hidden, user)
        yield Case(day.start, user, hidden["post"][hidden["kind"] >= LIKE])


def _at_each_like(day: PastDay) -> Iterator[Case]:
    """Posts that one reader opened in the same second are one case, as they share a ranking."""
    visits = day.visits()
    liked = take_rows(visits, visits["kind"] >= LIKE)
    for time, user in sorted({*zip(liked["time"].tolist(), liked["user"].tolist(), strict=True)}):
        yield Case(time, user, liked["post"][(liked["time"] == time) & (liked["user"] == user)])


def _ranked(log: Log, day: PastDay, scorers: Scorers, cases: list[Case]) -> Iterator[Outcome]:
    for time, together in groupby(cases, lambda case: case.time):
        model, offer = day.model(time), PastOffer(log, day, time)
        for case in together:
            history = day.history(case.user, time)
            reader = lists.Audience(history, _languages(log, history), offer.to(history))
            for algorithm in PARTS_OF:
                if algorithm == "item-cf":
                    picks = day.trial.by_item_cf(case.user, settings.RECOMMEND_LIST_LENGTH)
                    top = lists.in_own_order(picks, reader, TOP)
                else:
                    top = lists.for_reader(algorithm, model, scorers, reader, TOP)
                yield Outcome(algorithm, case, [pick.post for pick in top])


def _languages(log: Log, history: History) -> Languages:
    latest = history.posts[:POSTS_JUDGED].tolist()
    return Languages.read([log.origins[post].language for post in latest if post in log.origins])
