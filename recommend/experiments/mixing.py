"""A reader's list while an experiment runs."""

from random import Random

from hadoop.ranking.interleaving import team_draft
from hadoop.ranking.picks import Pick
from recommend.experiments.running import running
from recommend.ranker import Ranker


def interleaved(ranker: Ranker, limit: int) -> list[Pick] | None:
    """None if the reader is in no experiment. A guest with no name could not be credited."""
    reader = ranker.reader
    experiment = running() if reader.key and reader.is_personalized else None
    if not experiment or not experiment.is_served_by(ranker.results.run):
        return None
    first, second = (
        ranker.explained(ranker.for_reader(limit, algorithm=name), name)
        for name in (experiment.first, experiment.second)
    )
    # Tossed anew after each read, and not by reloading.
    coin = Random(f"{experiment.pk} {reader.key} {len(ranker.audience.history.touched)}")
    picks = team_draft(first, second, coin, limit)
    return [pick._replace(experiment=experiment.pk) for pick in picks]
