from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import QuerySet

from blogrec.core.disk import if_there_is_room
from blogrec.core.queries import live_run
from hadoop.ranking.picks import FIRST, SECOND
from hadoop.ranking.verdict import verdict_of
from recommend.experiments import votes
from recommend.experiments.running import Running
from recommend.models import Experiment
from recommend.parts import JOB

WAITING, RUNNING, STOPPED = "waiting", "running", "stopped"


@dataclass(frozen=True)
class Result:
    experiment: Experiment
    state: str
    # Readers with a credited read and no vote yet. Whom they favor is not told: staff could
    # otherwise stop at the moment that suits one side.
    undecided: int
    # The share of the votes that went to the first, and its bounds.
    share: float | None
    low: float
    high: float
    winner: str | None


def counted_experiments() -> QuerySet[Experiment]:
    """Latest first, and up to date even where no worker runs."""
    if_there_is_room(votes.count)()
    return Experiment.objects.order_by("-pk")


def results_of(experiments: Iterable[Experiment]) -> list[Result]:
    return [_result_of(one) for one in experiments]


def _result_of(one: Experiment) -> Result:
    state, undecided = STOPPED, 0
    if one.is_running:
        is_served = Running(one.pk, one.first, one.second).is_served_by(live_run(JOB))
        state = RUNNING if is_served else WAITING
        undecided = one.participant_set.filter(has_voted=False, since__isnull=False).count()
    low, high, winner = verdict_of(one.first_votes, one.second_votes)
    total, names = one.first_votes + one.second_votes, {FIRST: one.first, SECOND: one.second}
    share = one.first_votes / total if total else None
    return Result(one, state, undecided, share, low, high, names[winner] if winner else None)
