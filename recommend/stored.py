"""The live run's parts, as the model that hadoop.kernels.algorithms ranks with."""

from collections.abc import Iterable
from dataclasses import fields
from datetime import datetime, timedelta
from functools import cached_property
from typing import Any

import numpy as np
from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from blogrec.blog.models import Post
from blogrec.core.compiled import compiled
from blogrec.core.queries import live_run
from hadoop.blocks import Block, join_blocks, take_rows
from hadoop.kernels.als import AlsSettings, Factors
from hadoop.kernels.ranking import CONTENT, READERS, Blend, Model
from hadoop.kernels.trending import Trends
from recommend import model_files
from recommend.eligible import padded
from recommend.models import FreshList, NeighborList
from recommend.packing import unpack
from recommend.parts import JOB, PARTS_OF, parts_of

_UNTRIED_FOR, _UNTRIED_BELOW_READERS, _UNTRIED_CANDIDATES = timedelta(days=7), 5, 50
_NO_TRENDS = Trends({name: np.empty(0, int) for name in ("post", "readers", "heat")})


class LiveResults:
    """One view of the results, for the length of a request."""

    def __init__(self) -> None:
        self.run = live_run(JOB)
        self.algorithm = self.run.details["algorithm"] if self.run else settings.RECOMMEND_ALGORITHM
        needed = PARTS_OF[self.algorithm]
        self.parts = {name: part for name, part in parts_of(self.run).items() if name in needed}
        self._last_read: tuple[bytes, dict[str, Block]] | None = None

    @cached_property
    def model(self) -> Model:
        tuning = self.run.details["tuning"] if self.run else None
        return Model(
            self.neighbors,
            model_files.load(self.parts.get("trends"), "trends", Trends) or _NO_TRENDS,
            model_files.load(self.parts.get("factors"), "factors", _factors),
            Blend(**tuning["blend"]) if tuning else Blend(),
        )

    @cached_property
    def untried(self) -> list[int]:
        """The newest posts that few have read."""
        now = timezone.now()
        return [post for (post,) in _untried(now - _UNTRIED_FOR, now)]

    def neighbors(self, method: str, posts: np.ndarray) -> Block:
        """Both methods are read in one query, since ranking asks for one and then the other."""
        if not self._last_read or self._last_read[0] != posts.tobytes():
            self._last_read = (posts.tobytes(), self._read(posts))
        return self._last_read[1][method]

    def _read(self, posts: np.ndarray) -> dict[str, Block]:
        places = {post: place for place, post in enumerate(posts.tolist())}
        runs = [self.parts[method].run for method in (READERS, CONTENT) if method in self.parts]
        rows = _lists(runs[0], runs[1], padded(places)) if places and runs else []
        edges = {
            method: _edges((places[post], packed) for kind, post, packed in rows if kind == method)
            for method in (READERS, CONTENT)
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
        ids, fresh = list(self._fresh), _edges(self._fresh.items())
        stored = take_rows(
            stored, ~np.isin(posts[stored["source"]], ids) & ~np.isin(stored["post"], ids)
        )
        backward = fresh | {"source": fresh["post"], "post": fresh["source"]}
        both = join_blocks([fresh, take_rows(backward, ~np.isin(backward["source"], ids))])
        both = take_rows(both, np.isin(both["source"], posts))
        both["source"] = np.array([places[post] for post in both["source"].tolist()], int)
        return join_blocks([stored, both])


@compiled
def _untried(since: datetime, now: datetime) -> QuerySet[Post, Any]:
    new = Post.objects.filter(
        status=Post.Status.PUBLISHED,
        published_at__range=(since, now),
        reader_count__lt=_UNTRIED_BELOW_READERS,
    )
    return new.newest_first().values_list("pk")[:_UNTRIED_CANDIDATES]


@compiled
def _lists(by_readers: int, by_content: int, posts: list[int]) -> QuerySet[NeighborList, Any]:
    lists = NeighborList.objects.filter(post_id__in=posts).values_list(
        "method", "post_id", "packed"
    )
    return lists.filter(run_id=by_readers, method=READERS).union(
        lists.filter(run_id=by_content, method=CONTENT), all=True
    )


@compiled
def _fresh_lists(run: int) -> QuerySet[FreshList, Any]:
    return FreshList.objects.filter(run_id=run).values_list("post_id", "packed")


def _edges(lists: Iterable[tuple[int, bytes]]) -> Block:
    rows = [(0, *unpack(b"")), *((source, *unpack(packed)) for source, packed in lists)]
    sources, posts, scores = zip(*rows, strict=True)
    return {
        "source": np.repeat(sources, [len(one) for one in posts]),
        "post": np.concatenate(posts),
        "score": np.concatenate(scores),
    }


def _factors(arrays: Block) -> Factors:
    chosen = {field.name: arrays[field.name].item() for field in fields(AlsSettings)}
    return Factors(arrays, AlsSettings(**chosen))
