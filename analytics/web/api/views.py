from collections.abc import Callable, Sequence
from typing import Any

from django.http import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.renderers import JSONRenderer
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from analytics import queries
from analytics.devices import device_shares
from analytics.live import refresh
from analytics.periods import DEFAULT_DAYS, Unit
from analytics.query import DIMENSIONS, TrafficQuery
from analytics.web.api import serializers
from analytics.web.api.base import MetricsView
from analytics.web.forms import FILTERS, MOST_HITS, BreakdownForm, HitSearchForm, QueryForm
from blogrec.webkit.downloads import csv_download
from hadoop.traffic_terms import METRICS

_QUERY = [
    OpenApiParameter("from", OpenApiTypes.DATE, description=f"By default, {DEFAULT_DAYS} days."),
    OpenApiParameter("to", OpenApiTypes.DATE, description="Inclusive. By default, today."),
    *(
        OpenApiParameter(name, str, description=f"Only hits with this `{dimension}`.")
        for dimension, name in FILTERS.items()
    ),
]


def _or_csv(serializer: Any) -> dict[Any, Any]:
    return {(200, "application/json"): serializer, (200, "text/csv"): OpenApiTypes.STR}


class SeriesView(MetricsView):
    @extend_schema(
        parameters=[*_QUERY, OpenApiParameter("by", str, enum=Unit.values)],
        responses=_or_csv(serializers.MetricsSerializer),
    )
    def get(self, request: Request) -> HttpResponseBase:
        """The metrics of a period and of the one before: in total, and by hour, day, week or month.

        Visitors and sessions are distinct over each bucket and over the period.
        """
        query = self.valid_query(QueryForm).query
        refresh()
        period, figures = query.period, _figures(query)
        if self.wants_csv:
            header = ["date", *METRICS]
            rows = ([row[name] for name in header] for row in figures["results"])
            return csv_download(f"traffic-{period.first}-{period.last}", header, rows)
        figures |= {"by": period.unit, "previous_period": _figures(query.previous())}
        return Response(serializers.MetricsSerializer(figures).data)


def _figures(query: TrafficQuery) -> dict[str, Any]:
    period, series = query.period, query.series()
    return {
        **query.reading(),
        "bounce_rate": query.bounce_rate(),
        "days_without_raw_hits": query.days_left_out,
        "first_day": period.first,
        "last_day": period.last,
        "totals": series.totals,
        "results": [{"date": start.isoformat(), **row} for start, row in series.buckets],
    }


class RightNowView(MetricsView):
    renderer_classes = [JSONRenderer]
    serializer_class = serializers.RightNowSerializer

    def get(self, request: Request) -> Response:
        """How many people the tracker has seen in the last five minutes."""
        return Response({"visitors": queries.visitors_now()})


class TableView(MetricsView):
    def table(self, name: str, rows: Sequence[Any]) -> HttpResponseBase:
        """A page of the rows, or all of them as CSV."""
        # First, so that a malformed page is refused in either format.
        on_page = self.paginate_queryset(rows)
        if self.wants_csv:
            serializer = self.get_serializer()
            cells = (list(serializer.to_representation(row).values()) for row in rows)
            return csv_download(name, list(serializer.fields), cells)  # type: ignore[attr-defined]
        return self.get_paginated_response(self.get_serializer(on_page, many=True).data)


class BreakdownView(TableView):
    serializer_class = serializers.BreakdownRowSerializer

    @extend_schema(
        parameters=[
            OpenApiParameter("dimension", str, enum=DIMENSIONS, required=True),
            *_QUERY,
        ],
        responses=_or_csv(serializer_class(many=True)),
    )
    def get(self, request: Request) -> HttpResponseBase:
        """A dimension's values over a period, the most viewed first.

        `page` is also the page filter, if it is an address. The header `X-Days-Left-Out` counts
        the days that the answer lacks because their raw hits are gone.
        """
        form = self.valid_query(BreakdownForm)
        query, dimension = form.query, form.cleaned_data["dimension"]
        refresh()
        rows = [{"value": it, "count": n} for it, n in query.breakdowns([dimension])[dimension]]
        response = self.table(f"{dimension}-{query.period.first}-{query.period.last}", rows)
        if query.needs_raw_hits(dimension) and query.days_left_out:
            response["X-Days-Left-Out"] = len(query.days_left_out)
        return response


class RawTableView(TableView):
    def answer(self, name: str, ask: Callable[[TrafficQuery], Sequence[Any]]) -> HttpResponseBase:
        query = self.valid_query(QueryForm).query
        refresh()
        response = self.table(f"{name}-{query.period.first}-{query.period.last}", ask(query))
        if query.days_left_out:
            response["X-Days-Left-Out"] = len(query.days_left_out)
        return response


class ReadingView(RawTableView):
    serializer_class = serializers.PageReadingSerializer

    @extend_schema(parameters=_QUERY, responses=_or_csv(serializer_class(many=True)))
    def get(self, request: Request) -> HttpResponseBase:
        """Each page's time on page, scroll depth and share read to the end."""
        return self.answer("reading", TrafficQuery.reading_by_page)


class GoalsView(RawTableView):
    serializer_class = serializers.SourceGoalsSerializer

    @extend_schema(parameters=_QUERY, responses=_or_csv(serializer_class(many=True)))
    def get(self, request: Request) -> HttpResponseBase:
        """Each source's visits, and how many of them reached each goal."""
        return self.answer("goals", TrafficQuery.goals_by_source)


class MissingView(RawTableView):
    serializer_class = serializers.MissingPageSerializer

    @extend_schema(parameters=_QUERY, responses=_or_csv(serializer_class(many=True)))
    def get(self, request: Request) -> HttpResponseBase:
        """The pages that people asked for and didn't find, by referrer."""
        return self.answer("missing", TrafficQuery.missing_pages)


class DevicesView(TableView):
    serializer_class = serializers.DeviceShareSerializer

    @extend_schema(responses=_or_csv(serializer_class(many=True)))
    def get(self, request: Request) -> HttpResponseBase:
        """Each year's distinct visitors by operating system and by phone brand."""
        refresh()
        return self.table("devices", device_shares())


class RawHitsView(TableView):
    serializer_class = serializers.RawHitSerializer
    pagination_class = None

    @extend_schema(
        parameters=[
            *(OpenApiParameter(name, OpenApiTypes.DATETIME) for name in ("since", "until")),
            *(OpenApiParameter(name, str) for name in ("visitor", "session", "address")),
            OpenApiParameter("page", {"type": "integer", "minimum": 1}),
        ],
        responses=_or_csv(serializers.RawHitPageSerializer),
    )
    def get(self, request: Request) -> HttpResponseBase:
        """Raw hits, newest first, 50 a page. A search reaches its newest 10,000."""
        form = self.valid_query(HitSearchForm)
        if self.wants_csv:
            return self.table("hits", form.search.newest(MOST_HITS))
        hits, newer, older = form.found()
        here = request.build_absolute_uri()
        links = {
            name: number and replace_query_param(here, "page", number)
            for name, number in {"next": older, "previous": newer}.items()
        }
        return Response(serializers.RawHitPageSerializer(links | {"results": hits}).data)
