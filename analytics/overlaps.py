"""Views that both the tracker and an access log saw.

They are matched by visits, not by raw hits, so the rule also holds on days that have none left.
"""

from collections.abc import Iterable

import numpy as np
import polars as pl

from analytics.client_hints import REDUCED_AGENT
from hadoop.kernels.hits import IS_VIEW, keys_of_repeated, with_agents
from hadoop.kernels.tally import UNNAMED
from hadoop.traffic_terms import SLOT, key_of
from hadoop.user_agents import describe

# The tracker reports once the page has loaded, and the log's clock may be another machine's.
MARGIN = 60_000
# All that is needed of a hit.
COLUMNS = ["time", "address_key", "agent", "session", "url", "is_view"]
_SPANS = pl.Schema(
    dict.fromkeys(["address", "device", "first", "last"], pl.Int64()) | {"is_tracked": pl.Boolean()}
)
# The common log format names no agent.
_ANY_DEVICE = key_of("\t")
# Nor does a log know the phone's brand where only the tracker was told it.
_ANY_PHONE = key_of(f"{describe(REDUCED_AGENT).os}\t{describe(REDUCED_AGENT).brand}")


def spans_of_visits(days: Iterable[np.ndarray]) -> pl.DataFrame:
    """When each client was seen viewing pages, and whether by the tracker."""
    parts = (
        {name: visits[name].copy() for name in _SPANS.names()[:-1]}
        | {"is_tracked": visits["session"] != UNNAMED}
        for visits in days
    )
    return pl.concat(pl.DataFrame(part, _SPANS) for part in [None, *parts])


def spans_of_hits(hits: pl.DataFrame) -> pl.DataFrame:
    visits = _views(hits).group_by("address", "device", "is_tracked", pl.col("time") // SLOT)
    return visits.agg(first=pl.min("time"), last=pl.max("time")).select(_SPANS.names())


def seen_before(hits: pl.DataFrame, spans: pl.DataFrame) -> pl.Series:
    """For each hit: is it a view that the other source has among these spans?"""
    is_seen = np.zeros(len(hits), bool)
    is_tracked, times = hits["session"] != "", hits["time"].to_numpy()
    for kind in is_tracked.unique():
        others = spans.filter(
            pl.col("is_tracked") != kind,
            pl.col("last") >= int(times.min()) - MARGIN,
            pl.col("first") <= int(times.max()) + MARGIN,
        )
        if others.is_empty():
            continue
        views = _views(hits).filter(pl.col("is_tracked") == kind).sort("time")
        device = pl.col("device")
        is_any = (device == _ANY_DEVICE) | ((device == _ANY_PHONE) & ~pl.col("is_tracked"))
        is_seen[_within(views, others, ["address", "device"])] = True
        is_seen[_within(views.filter(is_any), others, ["address"])] = True
        is_seen[_within(views, others.filter(is_any), ["address"])] = True
    return pl.Series(is_seen)


def _views(hits: pl.DataFrame) -> pl.DataFrame:
    views = with_agents(hits.select(COLUMNS).with_row_index().filter("is_view")).filter(IS_VIEW)
    devices = views.select(pl.concat_str("os", "brand", separator="\t")).to_series()
    return views.select(
        "index",
        "time",
        address="address_key",
        device=keys_of_repeated(devices),
        is_tracked=pl.col("session") != "",
    )


def _within(views: pl.DataFrame, spans: pl.DataFrame, client: list[str]) -> np.ndarray:
    """A join on the client alone would be quadratic behind one busy address."""
    reach = spans.sort("first").select(
        *client, time=pl.col("first") - MARGIN, end=pl.col("last").cum_max().over(client) + MARGIN
    )
    found = views.join_asof(reach, on="time", by=client, check_sortedness=False)
    return found.filter(pl.col("time") <= pl.col("end"))["index"].to_numpy()
