"""From hits to the tallies of their days."""

from collections import defaultdict
from collections.abc import Callable, Collection
from datetime import date, tzinfo
from hashlib import blake2b
from typing import Any
from urllib.parse import unquote

import numpy as np
import polars as pl

from hadoop.kernels.tally import SUMS, UNNAMED, VISIT, Tally
from hadoop.traffic_terms import LONGEST_VALUE, SLOT, WORK_PAGES, day_and_hour
from hadoop.user_agents import describe_or_mark
from hadoop.user_agents.brands import has_brand

# The columns of a shard. `method` and `status` are an access log's; the rest may be empty too.
HITS = pl.Schema(
    {"time": pl.Int64(), "address_key": pl.Int64(), "status": pl.Int16(), "is_view": pl.Boolean()}
    | dict.fromkeys(["address", "visitor", "session", "method", "url", "title"], pl.String())
    | dict.fromkeys(["referrer", "agent", "language", "screen"], pl.String())
)
# Those that a tally is made of.
TALLIED = [name for name in HITS if name not in ("status", "address", "method", "title")]
_AGENTS = pl.Schema(
    dict.fromkeys(["agent", "browser", "os", "brand"], pl.String())
    | dict.fromkeys(["is_bot", "has_brand"], pl.Boolean())
)
_DIMENSIONS = ["page", "referrer", "language", "screen", "browser", "os", "device"]
# With what this site's pages and monitors fetch in the background.
_NO_PAGE = WORK_PAGES + r"|^/(?:api/v1/|healthz(?:[?/]|$)|posts/[^/?]+/read-next/)"
# Of hits `with_agents`. Not settled when a hit is stored, so that a recount corrects the past.
IS_VIEW = pl.col("is_view") & ~pl.col("is_bot") & ~pl.col("url").str.contains(_NO_PAGE)


def per_distinct(column: pl.Series, function: Callable[[Any], Any], dtype: Any) -> pl.Series:
    """Map a column by a Python function, calling it once for each distinct value."""
    values = column.unique()
    results = pl.Series([function(value) for value in values.to_list()], dtype=dtype)
    return column.replace_strict(values, results, return_dtype=dtype).cast(dtype)


def with_looked_up(rows: pl.DataFrame, table: pl.DataFrame, *keys: str) -> pl.DataFrame:
    """A left join to a table with distinct keys, which copies none of the rows' own columns."""
    return rows.hstack(
        rows.select(keys).join(table, keys, "left", maintain_order="left").drop(keys)
    )


def keys_of(texts: pl.Series, secret: bytes = b"") -> pl.Series:
    """`key_of` each text, in a third of the time."""
    fresh, digests = blake2b(digest_size=8, key=secret).copy, []
    for text in texts.cast(pl.Binary).to_list():
        state = fresh()
        state.update(text)
        digests.append(state.digest())
    return pl.Series(texts.name, np.frombuffer(b"".join(digests), ">i8").astype(np.int64))


def keys_of_repeated(texts: pl.Series) -> pl.Series:
    distinct = texts.unique()
    return texts.replace_strict(distinct, keys_of(distinct), return_dtype=pl.Int64).cast(pl.Int64)


def days_of(times: pl.Series, zone: tzinfo) -> set[date]:
    return {day_and_hour(slot * SLOT, zone)[0] for slot in (times // SLOT).unique()}


def tallies_of(hits: pl.DataFrame, zone: tzinfo, bots: Collection[int] = ()) -> dict[date, Tally]:
    if hits.is_empty():
        return {}
    hits = with_agents(with_hours(hits, zone), bots).with_columns(is_view=IS_VIEW)
    tallies: dict[date, Tally] = defaultdict(Tally)

    sums = hits.group_by("day", "hour").agg(
        pv=pl.sum("is_view"), hits=pl.len(), bot_hits=pl.col("is_bot").sum()
    )
    for day, hour, *counts in sums.select("day", "hour", *SUMS).iter_rows():
        tallies[day].sums[:, hour] = counts

    views = with_dimensions(hits.filter("is_view"))
    by_bots = hits.select("day", bot="browser").filter(hits["is_bot"])
    for dimension, rows in [*((name, views) for name in _DIMENSIONS), ("bot", by_bots)]:
        groups = rows.group_by("day", dimension).len().drop_nulls()
        for day, value, count in groups.iter_rows():
            tallies[day].counts[dimension][value] = count

    for (day,), rows in _visits(views).partition_by("day", as_dict=True).items():
        visits = tallies[day].visits = np.empty(len(rows), VISIT)
        for name in VISIT.names or ():
            visits[name] = rows[name].to_numpy()
    return tallies


def with_hours(hits: pl.DataFrame, zone: tzinfo) -> pl.DataFrame:
    hits = hits.with_columns(slot=pl.col("time") // SLOT)
    rows = [(slot, *day_and_hour(slot * SLOT, zone)) for slot in hits["slot"].unique()]
    schema = {"slot": pl.Int64, "day": pl.Date, "hour": pl.UInt8}
    return with_looked_up(hits, pl.DataFrame(rows, schema, orient="row"), "slot")


def with_agents(hits: pl.DataFrame, bots: Collection[int] = ()) -> pl.DataFrame:
    described = ((text, describe_or_mark(text, bots)) for text in hits["agent"].unique())
    rows = [
        (text, it.browser, it.os, it.brand, it.is_bot, has_brand(it.os, it.brand))
        for text, it in described
    ]
    return with_looked_up(hits, pl.DataFrame(rows, _AGENTS, orient="row"), "agent")


def with_dimensions(views: pl.DataFrame) -> pl.DataFrame:
    """An unknown value is empty; a null is left out of its dimension."""
    url, referrer = pl.col("url"), pl.col("referrer")
    source = _host(referrer).fill_null("")
    is_internal = referrer.str.starts_with("/") | source.eq_missing(_host(url))
    views = views.with_columns(
        page=url.str.replace(r"[?#].*", "").str.replace(r"(?i)^https?://", ""),
        referrer=pl.when(~is_internal).then(source.str.head(LONGEST_VALUE)),
        language=pl.col("language")
        .str.to_lowercase()
        .str.replace_all("_", "-")
        .str.extract(r"^([a-z]{2,3}(?:-[a-z0-9]{2,8}){0,2})\b")
        .fill_null(""),
        screen=pl.col("screen")
        .str.replace(r"[X*×]", "x")
        .str.extract(r"^(\d{1,5}x\d{1,5})$")
        .fill_null(""),
        brand=pl.when("has_brand").then("brand"),
        device=pl.concat_str("os", "brand", separator="\t"),
    )
    readable = per_distinct(views["page"], lambda page: unquote(page)[:LONGEST_VALUE], pl.String)
    return views.with_columns(page=readable)


def _host(url: pl.Expr) -> pl.Expr:
    host = url.str.extract(r"^[A-Za-z][-A-Za-z0-9+.]*://(?:[^/?#@]*@)?(\[[^\]]*\]|[^/?#:]+)")
    return host.str.to_lowercase().str.strip_prefix("www.")


def _visits(views: pl.DataFrame) -> pl.DataFrame:
    visits = views.group_by(
        "day", "hour", "slot", "visitor", "session", "device", address="address_key"
    ).agg(first=pl.col("time").min(), last=pl.col("time").max())
    return visits.with_columns(
        keys_of_repeated(visits["visitor"]),
        keys_of_repeated(visits["device"]),
        session=pl.when(session="").then(UNNAMED).otherwise(keys_of_repeated(visits["session"])),
    )
