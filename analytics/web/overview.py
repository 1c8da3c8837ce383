"""What the overview page shows for a period."""

from datetime import date, datetime, timedelta
from typing import Any

from django.utils import formats, timezone
from django.utils.translation import gettext as _

from analytics import queries
from analytics.periods import Period, Unit
from analytics.places import Place
from analytics.query import OF_VISITS, TrafficQuery
from analytics.shares import rounded_shares
from analytics.web import labels
from analytics.web.forms import FILTERS
from blogrec.transfer.models import Redirect

TOP_ROWS = 8


def presets(period: Period | None) -> list[dict[str, Any]]:
    today = timezone.localdate()
    lengths = {_("Today"): 1, _("7 days"): 7, _("30 days"): 30, _("12 months"): 365}
    spans = {label: (today - timedelta(days - 1), today) for label, days in lengths.items()}
    if on_record := queries.days_on_record():
        spans[_("All time")] = on_record
    chosen = (period.first, period.last) if period else None
    return [
        {
            "label": label,
            "first": str(first),
            "last": str(last),
            "is_chosen": (first, last) == chosen,
        }
        for label, (first, last) in spans.items()
    ]


def figures(query: TrafficQuery, metric: str) -> dict[str, Any]:
    period, previous = query.period, query.previous()
    is_comparable = not (query.filters and (query.days_left_out or previous.days_left_out))
    now, before = query.series(), previous.series() if is_comparable else None
    tiles = [
        {
            "metric": name,
            "label": label,
            "count": now.totals[name],
            "before": before and before.totals[name],
        }
        for name, label in labels.METRICS.items()
    ]
    values = [None if _is_to_come(start, row) else row[metric] for start, row in now.buckets]
    lines: dict[Any, Any] = {labels.METRICS[metric]: values}
    if before:
        lines[_("Previous period")] = [row[metric] for _start, row in before.buckets][: len(values)]
    return {
        "has_hits": now.totals["hits"] > 0,
        "tiles": tiles[:5],
        "small_tiles": tiles[5:],
        "metric": metric,
        "graph": {
            "title": labels.METRICS[metric],
            "is_running": period.first <= timezone.localdate() <= period.last,
            "labels": [_bucket_label(period, start) for start, _row in now.buckets],
            "series": lines,
        },
        "bounce_rate": query.bounce_rate(),
        "reading": query.reading(),
        "goals": goal_rows(query.goals_by_source()[:TOP_ROWS]),
        "missing": missing_rows(query.missing_pages(TOP_ROWS)),
        "is_comparable": is_comparable,
        "cards": cards(query),
    }


def cards(query: TrafficQuery) -> list[dict[str, Any]]:
    found = query.breakdowns(labels.DIMENSIONS)
    for name in Place._fields:
        if not any(value for value, _count in found[name]):
            del found[name]
    return [card(name, counts, slice(TOP_ROWS)) for name, counts in found.items()]


def goal_rows(sources: list[dict[str, Any]]) -> dict[str, Any]:
    rows = [
        {
            "label": labels.value_label("source", row["source"]),
            "filter": {"source": row["source"], "page": None},
            "visits": row["visits"],
            "counts": [row[name] for name in labels.GOALS],
        }
        for row in sources
    ]
    is_any = any(any(row["counts"]) for row in rows)
    return {"titles": list(labels.GOALS.values()), "rows": rows, "is_any": is_any}


def missing_rows(rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    redirected = Redirect.among([row["page"] for row in rows])
    return [
        row
        | {
            "is_redirected": row["page"] in redirected,
            # Not another site's page, nor one whose name was blanked.
            "is_ours": row["page"].startswith("/") and "/-/" not in row["page"],
        }
        for row in rows
    ]


def chosen_filters(query: TrafficQuery) -> list[dict[str, Any]]:
    return [
        {
            "name": FILTERS[dimension],
            "value": value,
            "title": labels.filter_label(dimension),
            "label": labels.value_label(dimension, value),
            "without": {FILTERS[dimension]: None, "page": None},
        }
        for dimension, value in query.filters.items()
    ]


def card(dimension: str, counts: list[tuple[str, int]], shown: slice) -> dict[str, Any]:
    shares = rounded_shares([count for _value, count in counts])
    rows = [
        {
            "label": labels.value_label(dimension, value),
            "filter": {FILTERS[dimension]: value, "dimension": None, "page": None},
            "count": count,
            "share": share,
            "most": counts[0][1],
        }
        for (value, count), share in zip(counts[shown], shares[shown], strict=True)
    ]
    unit = (
        _("Hits") if dimension == "bot" else _("Sessions") if dimension in OF_VISITS else _("Views")
    )
    return {
        "dimension": dimension,
        "title": labels.DIMENSIONS[dimension],
        "unit": unit,
        "rows": rows,
    }


def _is_to_come(start: date, row: queries.Figures) -> bool:
    present = timezone.now() if isinstance(start, datetime) else timezone.localdate()
    return start > present and not row["hits"]


def _bucket_label(period: Period, start: date) -> str:
    day = _("M j") if period.first.year == period.last.year else _("M j, Y")
    if period.unit == Unit.HOUR:
        return formats.date_format(start, "H:i" if period.first == period.last else f"{day} H:i")
    return formats.date_format(start, _("M Y") if period.unit == Unit.MONTH else day)
