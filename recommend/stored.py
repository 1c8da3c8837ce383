"""The live run's parts, as hadoop.ranking reads them."""

from collections.abc import Callable, Mapping
from datetime import datetime
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from django.conf import settings
from django.db.models import F, QuerySet
from django.utils import timezone

from blogrec.blog.models import Post
from blogrec.core.compiled import compiled, padded
from blogrec.core.queries import live_run
from hadoop.blocks import Block, is_among, join_blocks, take_rows
from hadoop.ranking.blended import Scorers
from hadoop.ranking.learned import SERVING, Learned
from hadoop.ranking.model import CONTENT, NEIGHBOR_PARTS, Model
from hadoop.ranking.offer import UNTRIED_BELOW_READERS, UNTRIED_COUNT, UNTRIED_FOR
from hadoop.ranking.scoring import Blend
from recommend import model_files
from recommend.models import FreshList, NeighborList
from recommend.packing import unpack_all
from recommend.parts import JOB, parts_in_use, parts_of

T = TypeVar("T")


class LiveResults:
    """One view of the results, for the length of a request."""

    def __init__(self) -> None:
        self.run = live_run(JOB)
        self.algorithm = self.run.details["algorithm"] if self.run else settings.RECOMMEND_ALGORITHM
        needed = parts_in_use(self.run) if self.run else ()
        self.parts = {name: part for name, part in parts_of(self.run).items() if name in needed}
        self._last_read: tuple[bytes, dict[str, Block]] | None = None

    @cached_property
    def model(self) -> Model:
        return Model(self, timezone.now().timestamp())

    @cached_property
    def scorers(self) -> Scorers:
        tuning = (self.run.details["tuning"] if self.run else None) or {}
        blend = Blend(**tuning["blend"]) if tuning.get("tuned") else Blend()
        has_won = tuning.get("learned", {}).get("state") == SERVING
        part = self.parts.get("tuning") if has_won else None
        return Scorers(blend, model_files.load(part, "scorer", Learned.of_arrays))

    @cached_property
    def untried(self) -> list[int]:
        """The newest posts that few have read."""
        now = timezone.now()
        return [post for (post,) in _untried(now - UNTRIED_FOR, now)]

    def arrays(self, part: str, make: Callable[[Block], T]) -> T | None:
        if part == "recent":
            trends = self.parts.get("trends")
            return model_files.load(trends if trends and trends.last_events else None, part, make)
        return model_files.load(self.parts.get(part), part, make)

    def neighbors(self, part: str, posts: np.ndarray) -> Block:
        """All parts are read in one query, since ranking asks for one after the other."""
        if not self._last_read or self._last_read[0] != posts.tobytes():
            self._last_read = (posts.tobytes(), self._read(posts))
        return self._last_read[1][part]

    def _read(self, posts: np.ndarray) -> dict[str, Block]:
        places = {post: place for place, post in enumerate(posts.tolist())}
        runs = [self.parts[part].run if part in self.parts else 0 for part in NEIGHBOR_PARTS]
        rows = _lists(runs, padded(places)) if places and any(runs) else []
        edges = {
            part: _edges({places[post]: packed for method, post, packed in rows if method == part})
            for part in NEIGHBOR_PARTS
        }
        if places and self._fresh:
            edges[CONTENT] = self._with_fresh(edges[CONTENT], posts, places)
        return edges

    @cached_property
    def _fresh(self) -> dict[int, bytes]:
        if CONTENT not in self.parts:
            return {}
        return dict(_fresh_lists(self.parts[CONTENT].run))

    def _with_fresh(self, stored: Block, posts: np.ndarray, places: dict[int, int]) -> Block:
        """A fresh post's own list replaces the run's edges, and is read in both directions."""
        ids, fresh = np.array(list(self._fresh)), _edges(self._fresh)
        stored = take_rows(
            stored, ~is_among(posts[stored["source"]], ids) & ~is_among(stored["post"], ids)
        )
        backward = fresh | {"source": fresh["post"], "post": fresh["source"]}
        both = join_blocks([fresh, take_rows(backward, ~is_among(backward["source"], ids))])
        both = take_rows(both, is_among(both["source"], posts))
        both["source"] = np.array([places[post] for post in both["source"].tolist()], int)
        return join_blocks([stored, both])


@compiled
def _untried(since: datetime, now: datetime) -> QuerySet[Post, Any]:
    new = Post.objects.filter(
        status=Post.Status.PUBLISHED,
        published_at__range=(since, now),
        reader_count__lt=F("like_count") + UNTRIED_BELOW_READERS,
    )
    return new.newest_first().values_list("pk")[:UNTRIED_COUNT]


@compiled
def _lists(runs: list[int], posts: list[int]) -> QuerySet[NeighborList, Any]:
    lists = NeighborList.objects.filter(post_id__in=posts)
    first, *others = (
        lists.filter(run_id=run, method=part).values_list("method", "post_id", "packed")
        for run, part in zip(runs, NEIGHBOR_PARTS, strict=True)
    )
    return first.union(*others, all=True)


@compiled
def _fresh_lists(run: int) -> QuerySet[FreshList, Any]:
    return FreshList.objects.filter(run_id=run).values_list("post_id", "packed")


def _edges(lists: Mapping[int, bytes]) -> Block:
    posts, scores, lengths = unpack_all(lists.values())
    return {"source": np.array(list(lists), int).repeat(lengths), "post": posts, "score": scores}
