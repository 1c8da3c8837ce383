"""Daily replay: at each UTC midnight, rank from the events so far and score on that day's likes."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from django.conf import settings
from scipy import sparse

from blogrec.accounts.models import User
from blogrec.blog.models import Post
from blogrec.core.progress import progress
from hadoop.blocks import Block, join_blocks
from hadoop.kernels import content, holdout, rp3
from hadoop.kernels.algorithms import Pick
from hadoop.kernels.fitting import fit
from hadoop.kernels.holdout import TOP, rows_of
from hadoop.kernels.trial import Setup, Trial
from hadoop.kernels.tuning import best_tuner
from hadoop.kernels.visits import DAY, NO_TIME, VIEW
from recommend import export
from recommend.arranging import HOT, arrange
from recommend.history import event_rows
from recommend.parts import PARTS_OF
from recommend.ranker import CANDIDATES


@dataclass(frozen=True)
class Log:
    events: Block
    # The names of ids. Guests have none: they are learned from, but not scored.
    users: Mapping[int, str]
    posts: Mapping[int, str]
    authors: Mapping[int, int | None]
    content: sparse.csr_matrix

    @classmethod
    def of_site(cls) -> "Log":
        size = export.post_id_limit()
        events = join_blocks([event_rows([], VIEW), *export.event_blocks(size, in_full=True)])
        posts = list(Post.objects.values_list("pk", "key", "author"))
        return cls(
            events,
            dict(User.objects.values_list("pk", "username")),
            {post: key for post, key, _ in posts},
            {post: author for post, _, author in posts},
            _content_neighbors(size),
        )

    @classmethod
    def of_file(cls, rows: pl.DataFrame) -> "Log":
        """Ids are given in order of time, so that later events can't change earlier ones'."""
        rows = rows.cast({"user": pl.String, "post": pl.String}).fill_null(NO_TIME)
        rows = rows.sort("time", "user", "post", "kind")
        rows = rows.unique(["user", "post", "kind"], keep="first", maintain_order=True)
        events, names = {name: rows[name].to_numpy() for name in ("kind", "time")}, {}
        for column in ("user", "post"):
            known = rows[column].unique(maintain_order=True)
            ids = rows[column].cast(pl.Enum(known)).to_physical().cast(pl.Int32)
            events[column], names[column] = ids.to_numpy(), dict(enumerate(known))
        no_text = sparse.csr_matrix((len(names["post"]),) * 2, dtype=np.float32)
        return cls(events, names["user"], names["post"], {}, no_text)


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
        log.content.shape[0],
        log.content,
        rp3.neighbors_kept(known_posts),
        settings.RECOMMEND_NEIGHBORS,
        settings.RECOMMEND_USER_CAP,
    )
    tuner = best_tuner(events, setup, days.start)[0]
    tuner.baselines = ()
    active = sorted(day for day in holdout.days_with_events(events) if day in days)
    for day in progress(active, "Replaying", unit="day"):
        trial = Trial(holdout.daily_fold(events, day), setup, tuner.als)
        users = [user for user in trial.fold.users(who_liked=True).tolist() if user in log.users]
        if not users:
            continue
        blend = fit([lesson.case for lesson in tuner.lessons_before(day)])
        readers = np.bincount(trial.fold.past["post"])
        most_read = np.argsort(-readers, kind="stable")[: np.count_nonzero(readers)]
        for user in users:
            hidden = rows_of(trial.fold.hidden, user)
            unread = most_read[~np.isin(most_read, trial.history(user).touched)][:CANDIDATES]
            for algorithm in PARTS_OF:
                ranked = trial.ranking(algorithm, user, CANDIDATES, blend) + unread.tolist()
                top = _as_served(ranked, {} if algorithm == "item-cf" else log.authors)
                yield Outcome(algorithm, day, user, top, hidden["post"][hidden["kind"] > VIEW])
        tuner.learn(day, trial)


def _as_served(ranked: Sequence[int], authors: Mapping[int, int | None]) -> list[int]:
    return [pick.post for pick in arrange([Pick(post, 0, HOT) for post in ranked], authors, TOP)[0]]


def _content_neighbors(size: int) -> sparse.csr_matrix:
    ids = list(export.published_posts().filter(pk__lt=size).values_list("pk", flat=True))
    if not (counted := [content.term_counts(block) for block in export.text_blocks(ids)]):
        return sparse.csr_matrix((size, size), dtype=np.float32)
    counts = join_blocks(counted)
    vectors = content.vectors_of(counts, content.frequencies(counts), len(ids))
    slices = content.nearest(vectors, np.arange(size), content.NEIGHBORS_KEPT)
    return sparse.vstack([rows for _, rows in slices], "csr")
