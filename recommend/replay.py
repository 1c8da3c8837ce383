"""Daily replay: at each UTC midnight, rank from the events so far and score on that day's likes."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from django.conf import settings

from blogrec.core.progress import progress
from hadoop.kernels import rp3
from hadoop.kernels.visits import DAY, VIEW
from hadoop.ranking import holdout, lists
from hadoop.ranking.fitting import fit
from hadoop.ranking.history import History
from hadoop.ranking.holdout import TOP, rows_of
from hadoop.ranking.languages import POSTS_JUDGED, Languages
from hadoop.ranking.trial import Setup, Trial
from hadoop.ranking.tuning import best_tuner
from recommend.parts import PARTS_OF
from recommend.replay_log import Log
from recommend.replay_offer import PastOffer


@dataclass(frozen=True)
class Outcome:
    algorithm: str
    day: int
    user: int
    ranking: list[int]
    wanted: np.ndarray


def replay(log: Log, days: range) -> Iterator[Outcome]:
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
    active = sorted(day for day in holdout.days_with_events(events) if day in days)
    for day in progress(active, "Replaying", unit="day"):
        trial = Trial(holdout.daily_fold(events, day), setup, tuner.als)
        users = [user for user in trial.fold.users(who_liked=True).tolist() if user in log.users]
        if not users:
            continue
        blend = fit([example.case for example in tuner.examples_before(day)])
        offer = PastOffer(log, trial, day * DAY)
        for user in users:
            hidden, history = rows_of(trial.fold.hidden, user), trial.history(user)
            reader = lists.Audience(history, _languages(log, history), offer.to(history))
            for algorithm in PARTS_OF:
                if algorithm == "item-cf":
                    picks = trial.by_item_cf(user, settings.RECOMMEND_LIST_LENGTH)
                    top = lists.in_own_order(picks, reader, TOP)
                else:
                    top = lists.for_reader(algorithm, trial.model, blend, reader, TOP)
                ranking = [pick.post for pick in top]
                yield Outcome(algorithm, day, user, ranking, hidden["post"][hidden["kind"] > VIEW])


def _languages(log: Log, history: History) -> Languages:
    latest = history.posts[:POSTS_JUDGED].tolist()
    return Languages.read([log.origins[post].language for post in latest if post in log.origins])
