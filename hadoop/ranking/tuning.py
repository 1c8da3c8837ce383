"""Tuning `default` on a site's latest events, and scoring every algorithm on them."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import islice
from typing import Any

import numpy as np

from hadoop.blocks import Block
from hadoop.kernels.als import AlsSettings
from hadoop.kernels.visits import VIEW, of_returning
from hadoop.ranking import holdout
from hadoop.ranking.evidence import Evidence
from hadoop.ranking.fitting import FEWEST_CASES, Case, fit
from hadoop.ranking.history import History
from hadoop.ranking.holdout import TOP, Scorecard, rows_of
from hadoop.ranking.lists import BASELINES
from hadoop.ranking.scoring import Blend, Candidates
from hadoop.ranking.trial import Setup, Trial

_ENOUGH_CASES = 2000
_MOST_DAYS = 21
# Each replayed day trains on all that came before it, so a large site replays fewer.
_EVENTS_REPLAYED = 3_000_000
_RANDOM_SHARE = 0.15
_WORTH_OF_A_VIEW = 0.15
# Every request reads all of the posts' factors.
_MOST_FACTOR_CELLS = 6_500_000


@dataclass(frozen=True)
class Example:
    """What one reader did next, and what had been on offer."""

    user: int
    case: Case
    # Their likes and favorites, or their reads if there were none.
    wanted: np.ndarray
    liked: bool
    baselines: dict[str, list[int]]

    def ranking(self, blend: Blend) -> list[int]:
        return blend.scored(self.case.candidates).posts.tolist()


class Tuner:
    """Remembers each day's examples, so that tuning for the next day adds only one.

    It leaves out readers of a single post, so that no crowd of them can move the weights.
    """

    def __init__(self, events: Block, setup: Setup, als: AlsSettings) -> None:
        self._events, self._setup, self.als = events, setup, als
        self.scores_baselines = True
        self._days: dict[int, list[Example]] = {}
        self.method = "days"

    def examples_of(self, day: int) -> list[Example]:
        if day not in self._days:
            fold = holdout.daily_fold(of_returning(holdout.before(self._events, day + 1)), day)
            self._days[day] = list(self._examples(Trial(fold, self._setup, self.als)))
        return self._days[day]

    def examples_before(self, end: int | None) -> list[Example]:
        events = of_returning(holdout.before(self._events, end))
        examples: list[Example] = []
        if holdout.is_dated(events):
            day_count = min(max(_EVENTS_REPLAYED // len(events["time"]), 1), _MOST_DAYS)
            days = list(islice(holdout.days_with_events(events), day_count))
            self._days = {day: self._days[day] for day in days if day in self._days}
            for day in days:
                examples += self.examples_of(day)
                if len(examples) >= _ENOUGH_CASES:
                    break
        self.method = "days" if len(examples) >= FEWEST_CASES else "random"
        if self.method == "random":
            fold = holdout.random_fold(events, _RANDOM_SHARE)
            examples = list(self._examples(Trial(fold, self._setup, self.als)))
        return examples

    def _examples(self, trial: Trial) -> Iterator[Example]:
        users = trial.fold.users()
        for user in np.random.default_rng(0).permutation(users)[:_ENOUGH_CASES].tolist():
            hidden, history = rows_of(trial.fold.hidden, user), trial.history(user)
            candidates = Candidates.of(Evidence(trial.model, history))
            liked = hidden["post"][hidden["kind"] > VIEW]
            worth = np.maximum(
                np.isin(candidates.posts, liked),
                _WORTH_OF_A_VIEW * np.isin(candidates.posts, hidden["post"]),
            )
            # The root keeps a reader who did much that day from outweighing the others.
            case = Case(candidates, (worth / np.sqrt(len(hidden["post"]))).astype(np.float32))
            baselines = _baselines(trial, user, history) if self.scores_baselines else {}
            wanted = liked if len(liked) else hidden["post"]
            yield Example(user, case, wanted, bool(len(liked)), baselines)


def _baselines(trial: Trial, user: int, history: History) -> dict[str, list[int]]:
    picks = {name: rank(trial.model, history, TOP) for name, rank in BASELINES.items()}
    picks["item-cf"] = trial.by_item_cf(user, TOP)
    return {name: [pick.post for pick in found] for name, found in picks.items()}


def best_tuner(
    events: Block, setup: Setup, end: int | None
) -> tuple[Tuner, list[Example], dict[str, Scorecard]]:
    """With the size of ALS model that does best before the day `end`."""

    def tried(als: AlsSettings) -> tuple[Tuner, list[Example], dict[str, Scorecard]]:
        tuner = Tuner(events, setup, als)
        examples = tuner.examples_before(end)
        return tuner, examples, _scorecards(examples)

    usual = _, examples, cards = tried(AlsSettings())
    post_count = len(np.unique(holdout.before(events, end)["post"]))
    factors = min(256, _MOST_FACTOR_CELLS // max(post_count, 1), post_count // 4)
    # A larger model costs much more, so it is tried only where ALS matters.
    if factors < 100 or len(examples) < 500 or cards["als"].recall <= 0.3 * cards["default"].recall:
        return usual
    larger = tried(AlsSettings(factors, regularization=100, confidence=30))
    return larger if larger[2]["als"].recall > 1.05 * cards["als"].recall else usual


def tune(events: Block, setup: Setup) -> dict[str, Any]:
    """The chosen `blend` and `als` settings, and each algorithm's `scores` on hidden events."""
    tuner, examples, cards = best_tuner(events, setup, None)
    post_count = max(len(np.unique(events["post"])), 1)
    blend = fit([example.case for example in examples])
    return {
        "blend": asdict(blend),
        "als": asdict(tuner.als),
        "holdout": tuner.method,
        "tuned": blend != Blend(),
        "cases": cards["default"].cases,
        "scores": {
            name: {
                "recall": round(card.recall, 4),
                "ndcg": round(card.ndcg, 4),
                "coverage": round(len(card.offered) / post_count, 4),
            }
            for name, card in cards.items()
        },
    }


def _scorecards(examples: Sequence[Example]) -> dict[str, Scorecard]:
    """Each half of the readers is scored with the blend that the other half gives."""
    cards = {name: Scorecard() for name in ("default", "item-cf", *BASELINES)}
    blends = [fit([one.case for one in examples if one.user % 2 != half]) for half in (0, 1)]
    likers = [example for example in examples if example.liked]
    for example in likers if len(likers) >= FEWEST_CASES else examples:
        ranking = example.ranking(blends[example.user % 2])
        for name, ranked in {"default": ranking, **example.baselines}.items():
            cards[name].add(ranked, example.wanted)
    return cards
