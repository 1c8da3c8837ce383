"""The phone market, for staff: its page and its API route."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_safe
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request

from analytics.phones.models import JOB, Dimension, PhoneLog
from analytics.phones.queries import Share, market_shares
from analytics.shares import rounded_shares
from analytics.web.api.views import TableView
from blogrec.core.queries import live_run
from blogrec.webkit.guards import staff_only

_SLICES, _ROWS, _LOGS = 9, 20, 5
_CARRIERS = {
    "China Mobile": _("China Mobile"),
    "China Unicom": _("China Unicom"),
    "China Telecom": _("China Telecom"),
    "China Broadnet": _("China Broadnet"),
    "Unknown": _("Unknown"),
}


@require_safe
@staff_only
def page(request: HttpRequest) -> HttpResponse:
    shares = market_shares()
    years = list(dict.fromkeys(row.year for row in shares))
    chosen = (year for year in years if str(year) == request.GET.get("year"))
    year = next(chosen, max(years, default=0))
    cards = [
        _card(dimension, [row for row in shares if (row.year, row.dimension) == (year, dimension)])
        for dimension in Dimension
    ]
    logs, run = list(PhoneLog.objects.order_by("-pk")[:_LOGS]), live_run(JOB)
    context = {
        "years": years,
        "year": year,
        "earlier": max((each for each in years if each < year), default=None),
        "records": cards[0]["total"],
        "cards": cards,
        "logs": logs,
        "is_behind": logs and (not run or run.started_at < logs[0].imported_at),
    }
    return render(request, "phones/market.html", context)


def _card(dimension: Dimension, shares: list[Share]) -> dict[str, Any]:
    rows = _folded(shares, _ROWS)
    printed = rounded_shares([row["count"] for row in rows])
    slices = [row for row in _folded(shares, _SLICES) if row["count"]]
    return {
        "title": dimension.label,
        "total": sum(row.count for row in shares),
        "rows": [row | {"share": share} for row, share in zip(rows, printed, strict=True)],
        "labels": [row["label"] for row in slices],
        "series": {_("Records"): [row["count"] for row in slices]},
    }


def _folded(shares: list[Share], most: int) -> list[dict[str, Any]]:
    """The largest shares, and one row for the rest."""
    rows = [vars(row) | {"label": _label(row)} for row in shares]
    if len(rest := shares[most:]) < 2:
        return rows
    other = {
        "label": _("Other"),
        "count": sum(row.count for row in rest),
        "share": sum(row.share for row in rest),
        "change": None if rest[0].change is None else sum(row.change or 0 for row in rest),
    }
    return [*rows[:most], other]


def _label(row: Share) -> object:
    return _CARRIERS.get(row.value, row.value) if row.dimension == Dimension.CARRIER else row.value


class ShareFilter(forms.Form):
    year = forms.IntegerField(required=False)
    dimension = forms.ChoiceField(choices=Dimension.choices, required=False)


class PhoneShareSerializer(serializers.Serializer[Any]):
    year = serializers.IntegerField()
    dimension = serializers.CharField(help_text="`os`, `model` or `carrier`.")
    value = serializers.CharField()
    count = serializers.IntegerField()
    share = serializers.FloatField(help_text="From 0 to 1.")
    change = serializers.FloatField(
        allow_null=True, help_text="Of share, since the latest earlier year on record."
    )


class PhoneSharesView(TableView):
    serializer_class = PhoneShareSerializer

    @extend_schema(
        parameters=[
            OpenApiParameter("year", int),
            OpenApiParameter("dimension", str, enum=Dimension.values),
        ],
        responses={
            (200, "application/json"): serializer_class(many=True),
            (200, "text/csv"): OpenApiTypes.STR,
        },
    )
    def get(self, request: Request) -> HttpResponseBase:
        """Each year's share of the imported phone logs by operating system, model and carrier."""
        asked = self.valid_query(ShareFilter).cleaned_data
        rows = [
            row
            for row in market_shares()
            if asked["year"] in (None, row.year) and asked["dimension"] in ("", row.dimension)
        ]
        return self.table("phone-share", rows)
