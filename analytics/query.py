"""A question about traffic: a period and filters. Tiles, graph, breakdowns, CSV and API all ask it.

Tallies answer what they can, for any day. Filters and visits need the raw hits.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property
from typing import TYPE_CHECKING, Any

from analytics import day_files, queries
from analytics.models import Day
from analytics.periods import Period, Unit
from analytics.runs import live_run_id
from blogrec.core.goals import Goal
from hadoop.traffic_terms import METRICS

if TYPE_CHECKING:
    import polars as pl

# These count visits. The others count views, and `bot` hits.
OF_VISITS = ("entry", "exit", "goal")
DIMENSIONS = (*queries.DIMENSIONS, "source", "channel", "campaign", "country", "region", *OF_VISITS)
# Scanners that pass for browsers ask for pages without end.
MOST_MISSING = 10_000
GOALS = dict(Goal.__members__)


@dataclass(frozen=True)
class TrafficQuery:
    period: Period
    # Dimension -> the value that a hit must have. An empty one is "unknown".
    filters: Mapping[str, str] = field(default_factory=dict)
    # Only these pages, for an author. None for all.
    pages: Collection[str] | None = None

    def previous(self) -> "TrafficQuery":
        return replace(self, period=self.period.previous())

    def needs_raw_hits(self, dimension: str) -> bool:
        return self._is_narrowed or dimension not in queries.DIMENSIONS

    @cached_property
    def days_left_out(self) -> list[date]:
        """Those with traffic whose raw hits are gone, in part or wholly."""
        run_id, span = live_run_id(), (self.period.first, self.period.last)
        every, raw = (
            set(days.filter(date__range=span).values_list("date", flat=True))
            for days in (Day.objects.served(run_id), day_files.days_with_raw_hits(run_id))
        )
        return sorted(every - raw)

    def series(self) -> queries.Series:
        if not self._is_narrowed:
            return queries.series(self.period)
        import polars as pl

        period, none = self.period, dict.fromkeys(METRICS, 0)
        if period.unit == Unit.HOUR:
            keys: list[Any] = ["day", "hour"]
            starts: dict[tuple[Any, ...], date] = {
                (day, hour): start
                for day in period.days()
                for hour, start in enumerate(queries.hours_of(day))
            }
        else:
            buckets = {day: period.bucket_of(day) for day in period.days()}
            keys = [pl.col("day").replace_strict(buckets, return_dtype=pl.Date)]
            starts = {(start,): start for start in buckets.values()}
        viewed = pl.col("is_view")
        metrics = {
            "pv": viewed.sum(),
            "uv": pl.col("visitor").filter(viewed).n_unique(),
            "vv": pl.col("visit").filter(viewed).n_unique(),
            "new_ips": pl.sum("new_ips"),
            "new_visitors": pl.sum("new_visitors"),
            "hits": pl.len(),
            "bot_hits": pl.count("bot"),
        }
        totals = self._hits.select(**metrics).collect().row(0, named=True)
        found = {
            row[: len(keys)]: dict(zip(metrics, row[len(keys) :], strict=True))
            for row in self._hits.group_by(keys).agg(**metrics).collect().iter_rows()
        }
        return queries.Series(totals, [(at, found.get(key, none)) for key, at in starts.items()])

    def bounce_rate(self) -> float | None:
        """Of the visits with a matching view, the share that had no other. None with no visits."""
        import polars as pl

        views = self._hits.filter("is_view").group_by("day", "visit").agg(pl.all("is_bounce"))
        return views.select(pl.mean("is_bounce")).collect().item()

    def reading(self) -> dict[str, float | None]:
        """Means over the views that were measured. None where none was."""
        return self._hits.filter("is_view").select(**_reading()).collect().row(0, named=True)

    def reading_by_page(self) -> list[dict[str, Any]]:
        """The same for each page, the most viewed first."""
        import polars as pl

        pages = self._hits.filter("is_view").group_by("page").agg(views=pl.len(), **_reading())
        return pages.sort("views", "page", descending=[True, False]).collect().to_dicts()

    def goals_by_source(self) -> list[dict[str, Any]]:
        """Each source's visits, and how many of them reached each goal. The best come first."""
        import polars as pl

        visits = self._hits.filter("is_view").select("day", "visit", "source", "goals").unique()
        rows = visits.group_by("source").agg(
            visits=pl.len(), **{name: _reached(name).sum() for name in GOALS}
        )
        order = pl.sum_horizontal(*GOALS), "visits", "source"
        return rows.sort(order, descending=[True, True, False]).collect().to_dicts()

    def missing_pages(self, most: int = MOST_MISSING) -> list[dict[str, Any]]:
        """Each `page` that people didn't find, by `referrer`, with its `count`. Most first."""
        pairs = self._hits.select("page", referrer="missing_from").drop_nulls()
        counts = pairs.group_by("page", "referrer").len("count")
        counts = counts.sort("count", "page", "referrer", descending=[True, False, False])
        return counts.head(most).collect().to_dicts()

    def breakdowns(self, dimensions: Collection[str]) -> dict[str, list[tuple[str, int]]]:
        """Each one's values and their counts, most first."""
        raw = list(filter(self.needs_raw_hits, dimensions))
        counts = queries.breakdowns(self.period) if len(raw) < len(dimensions) else {}
        counts |= {name: self._count_by(name) for name in raw}
        return {
            name: sorted(counts[name].items(), key=lambda pair: (-pair[1], pair[0]))
            for name in dimensions
        }

    def _count_by(self, dimension: str) -> dict[str, int]:
        if dimension == "goal":
            visits = self._hits.filter(_reached(*GOALS)).select("day", "visit", "goals").unique()
            sums = visits.select(**{name: _reached(name).sum() for name in GOALS}).collect()
            return {name: count for name, count in sums.row(0, named=True).items() if count}
        hits = self._hits if dimension == "bot" else self._hits.filter("is_view")
        if dimension in OF_VISITS:
            hits = hits.select("day", "visit", dimension).unique()
        counts = hits.group_by(dimension).len().drop_nulls()
        return dict(counts.collect(engine="streaming").iter_rows())

    @property
    def _is_narrowed(self) -> bool:
        return bool(self.filters) or self.pages is not None

    @cached_property
    def _hits(self) -> "pl.LazyFrame":
        import polars as pl

        hits = day_files.scan(self.period.first, self.period.last)
        for name, value in self.filters.items():
            hits = hits.filter(_reached(value) if name == "goal" else pl.col(name) == value)
        if self.pages is not None:
            hits = hits.filter(
                pl.col("page").is_in(pl.Series(list(self.pages), dtype=pl.String).implode())
            )
        return hits


def _reading() -> dict[str, "pl.Expr"]:
    import polars as pl

    return {
        "time_on_page": pl.mean("seconds"),
        "scroll_depth": pl.mean("scroll") / 100,
        "read_to_end": (pl.col("scroll") == 100).mean(),
    }


def _reached(*goals: str) -> "pl.Expr":
    """Whether a view's visit reached any of these."""
    import polars as pl

    return (pl.col("goals") & sum(int(GOALS.get(name, 0)) for name in goals)) != 0
