from collections.abc import Iterable, Sequence

from analytics.live import refresh
from analytics.models import Day
from analytics.report_registry import report
from analytics.runs import live_run_id
from hadoop.traffic_terms import METRICS


@report("traffic", ["date", *METRICS])
def traffic() -> Iterable[Sequence[object]]:
    refresh()
    return Day.objects.served(live_run_id()).values_list("date", *METRICS)
