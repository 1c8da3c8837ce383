"""One day's raw hits, each with all that a filter can ask of it and of its visit."""

from collections.abc import Sequence
from datetime import date, datetime, timedelta, tzinfo

import numpy as np
import polars as pl

from analytics import overlaps
from analytics.actions import MOST_SECONDS
from analytics.addresses import is_own_host
from analytics.frames import frame_of
from analytics.models import Hit, Shard
from analytics.places import Place, places_of
from analytics.sources import DIRECT, Origin, origin_of
from hadoop.kernels import first_seen
from hadoop.kernels.hits import (
    HITS,
    IS_VIEW,
    keys_of_repeated,
    with_agents,
    with_dimensions,
    with_hours,
)
from hadoop.traffic_terms import LONGEST_VALUE, MOST_HOURS, SESSION_IDLE, SLOT, day_start

_ORIGIN = list(Origin._fields)
# What only some hits have. A shard may lack any of these columns.
_DETAILS = pl.Schema(
    dict.fromkeys(Place._fields, pl.String())
    | dict.fromkeys(["seconds", "scroll", "goals"], pl.Int16())
)
SCHEMA = pl.Schema(
    {"day": pl.Date(), "hour": pl.UInt8(), "visitor": pl.Int64(), "visit": pl.Int64()}
    | dict.fromkeys(["is_view", "is_entry", "is_bounce", "new_ips", "new_visitors"], pl.Boolean())
    | dict.fromkeys(["page", "entry", "exit", "referrer", *_ORIGIN], pl.String())
    | dict.fromkeys(["language", "screen", "browser", "os", "brand", "bot"], pl.String())
    | dict(_DETAILS)
    # The page that linked to one that was not found. Null for every other hit.
    | {"missing_from": pl.String()}
)


def described_hits(
    day: date, zone: tzinfo, run_id: int, sightings: Sequence[np.ndarray], bots: set[int]
) -> pl.DataFrame:
    """A null is left out of its dimension: a bot has no source, and a person no `bot`."""
    if (hits := _raw_hits(day, zone, run_id)).is_empty():
        return pl.DataFrame(schema=SCHEMA)
    hits = with_agents(with_hours(_with_places(hits), zone), bots)
    hits = with_dimensions(_with_missing(hits))
    own = [host for host in hits["referrer"].drop_nulls().unique() if is_own_host(host)]
    hits = hits.with_columns(
        keys_of_repeated(hits["visitor"]),
        referrer=pl.when(~pl.col("referrer").is_in(own)).then("referrer"),
        is_view=IS_VIEW,
        bot=pl.when("is_bot").then("browser"),
        browser=pl.when(~pl.col("is_bot")).then("browser"),
    )
    parts = [hits.filter(~pl.col("is_view"))]
    if len(views := hits.filter("is_view")):
        parts.append(_with_newcomers(_with_visits(_with_origins(views)), day, sightings))
    whole = pl.concat([pl.DataFrame(schema=SCHEMA), *parts], how="diagonal_relaxed")
    return whole.select(SCHEMA.names()).cast(SCHEMA)


def _raw_hits(day: date, zone: tzinfo, run_id: int) -> pl.DataFrame:
    """Those that the day's tally counts. The neighbors' edges tell which views were seen twice."""
    start, end = day_start(day, zone), day_start(day + timedelta(1), zone)
    since, until = start - SLOT, end + SLOT
    times = [datetime.fromtimestamp(moment // 1000, zone) for moment in (since, until)]
    shards = Shard.objects.filter(
        hits__gt=0, counted_by__lte=run_id, last_time__gte=since, kept_from__lt=until
    )
    parts = [frame_of(Hit.objects.filter(time__range=times).order_by("pk"), _DETAILS).drop("id")]
    for shard in shards.order_by("pk"):
        rows = pl.scan_parquet(shard.path, glob=False)
        rows = rows.select(name for name in rows.collect_schema() if name in {*HITS, *_DETAILS})
        parts.append(rows.filter(pl.col("time").is_between(since, until)).collect())
    hits = pl.concat(parts, how="diagonal")
    if len(tracked := hits.filter(pl.col("session") != "")):
        hits = hits.filter(~overlaps.seen_before(hits, overlaps.spans_of_hits(tracked)))
    return hits.filter(pl.col("time").is_between(start, end, "left"))


def _with_places(hits: pl.DataFrame) -> pl.DataFrame:
    """Hits from before the owner had a file are looked up now, unless their address is a hash."""
    hits = hits.with_columns(pl.col(*Place._fields).fill_null(""))
    is_unknown = pl.col("country") == ""
    addresses = hits.filter(is_unknown)["address"].unique()
    found = places_of(addresses.filter(addresses.str.contains("[.:]")))
    return hits.join(found, "address", "left", maintain_order="left").with_columns(
        pl.when(is_unknown).then(f"{name}_right").otherwise(name).fill_null("").alias(name)
        for name in Place._fields
    )


def _with_missing(hits: pl.DataFrame) -> pl.DataFrame:
    hits = hits.with_row_index()
    missing = hits.filter(pl.col("method").is_in(["GET", ""]), status=404, is_bot=False)
    missing = missing.with_columns(path=pl.col("url").str.replace(r"^https?://[^/]*", ""))
    missing, is_tracked = missing.sort("time"), pl.col("session") != ""
    same = ["address_key", "path"]
    # One that the tracker saw too counts once.
    logged = missing.filter(~is_tracked).join_asof(
        missing.filter(is_tracked).select(*same, "time", twin=True),
        on="time",
        by=same,
        strategy="nearest",
        tolerance=overlaps.MARGIN,
        check_sortedness=False,
    )
    once = pl.concat(
        [missing.filter(is_tracked), logged.filter(pl.col("twin").is_null()).drop("twin")]
    )
    page = pl.col("referrer").str.replace(r"(?s)[?#].*", "").str.head(LONGEST_VALUE)
    return hits.join(
        once.select("index", missing_from=page), "index", "left", maintain_order="left"
    )


def _with_origins(views: pl.DataFrame) -> pl.DataFrame:
    query = pl.col("url").str.extract(r"\?([^#]*)").fill_null("")
    views = views.with_columns(
        query=pl.when(query.str.contains("(?i)utm_")).then(query).otherwise(pl.lit(""))
    )
    links = views.select("query", "referrer").unique()
    rows = [(*link, *origin) for link in links.iter_rows() if (origin := origin_of(*link))]
    origins = pl.DataFrame(rows, dict.fromkeys([*links.columns, *_ORIGIN], pl.String), orient="row")
    return views.join(origins, links.columns, "left", nulls_equal=True, maintain_order="left")


def _with_visits(views: pl.DataFrame) -> pl.DataFrame:
    is_named = pl.col("session") != ""
    another = pl.any_horizontal(
        pl.col(name).ne_missing(pl.col(name).shift()) for name in ("visitor", "session")
    )
    begins = another | (~is_named & (pl.col("time").diff() > SESSION_IDLE))
    views = views.sort("visitor", "session", "time", maintain_order=True)
    views = views.with_columns(is_entry=begins, named=keys_of_repeated(views["session"]))
    is_entry, is_exit = pl.col("is_entry"), pl.col("is_entry").shift(-1, fill_value=True)
    unnamed = pl.when(is_entry).then(pl.col("visitor") ^ pl.col("time")).forward_fill()
    # A link within the site keeps the origin of the view before it.
    origins = (
        pl.coalesce(name, pl.when(is_entry).then(pl.lit(none))).forward_fill()
        for name, none in Origin("", DIRECT, "")._asdict().items()
    )
    return views.with_columns(
        *origins,
        visit=pl.when(is_named).then("named").otherwise(unnamed),
        entry=pl.when(is_entry).then("page").forward_fill(),
        exit=pl.when(is_exit).then("page").backward_fill(),
        is_bounce=is_entry & is_exit,
        goals=pl.when(is_entry).then(pl.col("goals").fill_null(0)).forward_fill(),
        # Where the tracker measured nothing, the visit's next view tells.
        seconds=pl.coalesce(
            "seconds",
            pl.when(~is_exit).then((-pl.col("time").diff(-1) // 1000).clip(0, MOST_SECONDS)),
        ),
    ).with_columns(campaign=pl.when(pl.col("campaign") != "").then("campaign"))


def _with_newcomers(
    views: pl.DataFrame, day: date, sightings: Sequence[np.ndarray]
) -> pl.DataFrame:
    def is_new(column: str) -> pl.Series:
        first_hours = first_seen.known_hours(views[column].to_numpy(), sightings)
        return views[column].is_first_distinct() & pl.Series(
            first_hours >= day.toordinal() * MOST_HOURS
        )

    views = views.sort("time", maintain_order=True)
    return views.with_columns(new_ips=is_new("address_key"), new_visitors=is_new("visitor"))
