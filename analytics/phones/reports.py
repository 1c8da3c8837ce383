from collections.abc import Iterable, Sequence

from analytics.phones.models import JOB
from analytics.phones.queries import market_shares
from analytics.report_registry import report


@report(JOB, ["year", "dimension", "value", "count", "share"])
def phone_share() -> Iterable[Sequence[object]]:
    shares = (row for row in market_shares() if row.count)
    return ([row.year, row.dimension, row.value, row.count, row.share] for row in shares)
