"""The tracker's hits in the form of a shard, so that one kernel counts both."""

from collections.abc import Iterator

import polars as pl
from django.db.models import QuerySet

from analytics.models import Hit
from hadoop.kernels.hits import HITS
from hadoop.traffic_terms import milliseconds

ROWS_A_FRAME = 100_000
_CONSTANT = {"status": None, "method": "", "is_view": True}
_STORED = [name for name in HITS if name != "time" and name not in _CONSTANT]


def frame_of(hits: QuerySet[Hit]) -> pl.DataFrame:
    """The columns of a shard, and the hits' `id`."""
    rows = hits.values_list("pk", "time", *_STORED)
    schema = {"id": pl.Int64(), **{name: HITS[name] for name in ["time", *_STORED]}}
    frame = pl.DataFrame(
        [(pk, milliseconds(time), *rest) for pk, time, *rest in rows], schema, orient="row"
    )
    constants = (pl.lit(value, HITS[name]).alias(name) for name, value in _CONSTANT.items())
    return frame.with_columns(constants).select("id", *HITS.names())


def frames_of(hits: QuerySet[Hit]) -> Iterator[pl.DataFrame]:
    # Sorted here: asked for in order of id, a database would scan the whole table for them.
    ids = pl.Series(hits.order_by().values_list("pk", flat=True).iterator(), dtype=pl.Int64).sort()
    for start in range(0, len(ids), ROWS_A_FRAME):
        part = ids.slice(start, ROWS_A_FRAME)
        yield frame_of(hits.filter(pk__range=(part[0], part[-1])))
