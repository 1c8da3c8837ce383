"""Raw hits, newest first, from the tracker's table and the imported shards together."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

import polars as pl
from django.db.models import QuerySet
from django.utils import timezone

from analytics.bots import marked_keys
from analytics.frames import frame_of
from analytics.models import Hit, Shard
from hadoop.kernels.hits import HITS
from hadoop.traffic_terms import milliseconds
from hadoop.user_agents import describe_or_mark


@dataclass(frozen=True)
class HitSearch:
    since: datetime | None = None
    # Exclusive.
    until: datetime | None = None
    visitor: str = ""
    session: str = ""
    address_key: int | None = None

    def newest(self, count: int, skip: int = 0) -> list[dict[str, Any]]:
        wanted = skip + count
        found = frame_of(self._rows()[:wanted]).drop("id")
        for shard in self._shards():
            if len(found) == wanted and shard.last_time < found["time"][-1]:
                break
            try:
                more = self._matches(shard).tail(wanted).reverse().collect()
            except FileNotFoundError:
                # Retention has just dropped it.
                continue
            both = pl.concat([found, more.select(HITS.names())])
            found = both.sort("time", descending=True, maintain_order=True).head(wanted)
        bots = marked_keys()
        return [_readable(row, bots) for row in found.slice(skip).iter_rows(named=True)]

    def _exact(self) -> dict[str, Any]:
        values = {"visitor": self.visitor, "session": self.session, "address_key": self.address_key}
        return {name: value for name, value in values.items() if value not in ("", None)}

    def _rows(self) -> QuerySet[Hit]:
        span = {"time__gte": self.since, "time__lt": self.until}
        bounds = {lookup: time for lookup, time in span.items() if time}
        return Hit.objects.filter(**self._exact(), **bounds).order_by("-time", "-pk")

    def _shards(self) -> QuerySet[Shard]:
        span = {"last_time__gte": self.since, "kept_from__lt": self.until}
        bounds = {lookup: milliseconds(time) for lookup, time in span.items() if time}
        return Shard.objects.filter(hits__gt=0, **bounds).order_by("-last_time", "-pk")

    def _matches(self, shard: Shard) -> pl.LazyFrame:
        hits = pl.scan_parquet(shard.path, glob=False)
        for name, value in self._exact().items():
            hits = hits.filter(pl.col(name) == value)
        if self.since:
            hits = hits.filter(pl.col("time") >= milliseconds(self.since))
        if self.until:
            hits = hits.filter(pl.col("time") < milliseconds(self.until))
        return hits


def _readable(row: dict[str, Any], bots: set[int]) -> dict[str, Any]:
    time = datetime.fromtimestamp(row["time"] / 1000, timezone.get_default_timezone())
    agent = describe_or_mark(row["agent"], bots)
    del row["address_key"]
    return row | {"time": time, "browser": agent.browser, "os": agent.os, "is_bot": agent.is_bot}
