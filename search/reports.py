"""What staff see of the queries."""

from datetime import timedelta
from typing import Any

from django.db.models import Sum
from django.utils import timezone

from search.models import QueryCount

ROWS = 50


def query_report(days: int) -> dict[str, Any]:
    """Totals, the top queries and those that found nothing, over the last days."""
    counts = QueryCount.objects.filter(day__gt=timezone.localdate() - timedelta(days))
    sums = {"made": Sum("searches", default=0), "missed": Sum("misses", default=0)}
    by_text: Any = counts.values("text").annotate(**sums)

    def listed(rows: Any) -> list[dict[str, Any]]:
        return [
            {"query": row["text"], "searches": row["made"], "misses": row["missed"]}
            for row in rows[:ROWS]
        ]

    totals = counts.aggregate(**sums)
    return {
        "days": days,
        "searches": totals["made"],
        "misses": totals["missed"],
        "top": listed(by_text.order_by("-made", "text")),
        "found_nothing": listed(by_text.filter(missed__gt=0).order_by("-missed", "text")),
    }
