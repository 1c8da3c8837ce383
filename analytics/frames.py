"""The tracker's hits in the form of a shard, so that one kernel counts both."""

from collections.abc import Iterator

import polars as pl
from django.db.models import QuerySet

from analytics.models import Hit
from hadoop.kernels.hits import HITS
from hadoop.traffic_terms import milliseconds

ROWS_A_FRAME = 100_000
_DERIVED = {
    "status": pl.when("is_missing").then(404).cast(HITS["status"]),
    "method": pl.lit(""),
    "is_view": ~pl.col("is_missing"),
}
_STORED = {name: kind for name, kind in HITS.items() if name != "time" and name not in _DERIVED}


def frame_of(hits: QuerySet[Hit], more: pl.Schema | None = None) -> pl.DataFrame:
    """The columns of a shard, the hits' `id`, and `more` of their fields."""
    stored = {**_STORED, "is_missing": pl.Boolean(), **(more or {})}
    rows = hits.values_list("pk", "time", *stored)
    schema = {"id": pl.Int64(), "time": HITS["time"], **stored}
    frame = pl.DataFrame(
        [(pk, milliseconds(time), *rest) for pk, time, *rest in rows], schema, orient="row"
    )
    return frame.with_columns(**_DERIVED).select("id", *HITS.names(), *(more or ()))


def frames_of(hits: QuerySet[Hit]) -> Iterator[pl.DataFrame]:
    # Sorted here: asked for in order of id, a database would scan the whole table for them.
    ids = pl.Series(hits.order_by().values_list("pk", flat=True).iterator(), dtype=pl.Int64).sort()
    for start in range(0, len(ids), ROWS_A_FRAME):
        part = ids.slice(start, ROWS_A_FRAME)
        yield frame_of(hits.filter(pk__range=(part[0], part[-1])))
