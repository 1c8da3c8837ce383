from datetime import UTC

import polars as pl
from hypothesis import given, settings
from hypothesis import strategies as st

from hadoop.kernels.audience import Audience
from hadoop.kernels.hits import HITS, tallies_of
from hadoop.kernels.tally import merged

MINUTE = 60_000
# A visitor, and a minute near the first midnight of 1970.
views = st.lists(st.tuples(st.sampled_from("ab"), st.integers(1300, 1600)), min_size=1, max_size=25)


def tallies(rows):
    blank = {name: "" for name, kind in HITS.items() if kind == pl.String}
    common = blank | {"address_key": 1, "is_view": True}
    hits = [common | {"visitor": visitor, "time": minute * MINUTE} for visitor, minute in rows]
    return tallies_of(pl.DataFrame(hits, HITS), UTC)


def sessions(rows):
    return sum(
        not any(other == visitor and 0 < minute - then <= 30 for other, then in rows)
        for visitor, minute in set(rows)
    )


@settings(max_examples=15)
@given(views, views)
def test_sessions_by_idle_time_survive_any_split_and_midnight(some, others):
    one, other, audience = tallies(some), tallies(others), Audience()
    rows = some + others
    for day, whole in sorted(tallies(rows).items()):
        tally = merged(part[day] for part in (one, other) if day in part)
        assert tally.visits.tobytes() == merged([whole]).visits.tobytes()
        of_day = [row for row in rows if row[1] // 1440 == day.day - 1]
        assert tally.totals()["vv"] == sessions(of_day)
        audience.add(tally.visits, tally.totals()["vv"])
    assert audience.totals() == {"uv": len({visitor for visitor, _ in rows}), "vv": sessions(rows)}
