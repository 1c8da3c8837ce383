from collections.abc import Callable
from dataclasses import replace
from itertools import groupby
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from analytics import places, queries
from analytics.devices import DIMENSIONS, Share, device_shares
from analytics.live import refresh
from analytics.models import MarkedBot, Progress, Site
from analytics.shares import rounded_shares
from analytics.web import labels, overview
from analytics.web.forms import (
    BreakdownForm,
    HitSearchForm,
    OverviewForm,
    QueryForm,
    respell_page_filter,
)
from blogrec.webkit.guards import staff_only
from blogrec.webkit.paging import page_of

_ROWS_A_PAGE = 50
_SLICES = 9


@require_safe
@staff_only
def traffic(request: HttpRequest) -> HttpResponse:
    """The page asks for itself every few seconds, and gets figures only if they have changed."""
    respell_page_filter(request)
    form = OverviewForm(request.GET)
    if not form.is_valid():
        refused = {"form": form, "presets": overview.presets(None)}
        return render(request, "analytics/traffic.html", refused, status=400)
    # Read first: a hit that comes in between is then fetched again, not missed.
    version = queries.figures_version()
    context: dict[str, Any] = {"visitors_now": queries.visitors_now(), "version": version}
    if request.headers.get("X-Figures-Version") == version:
        return render(request, "analytics/partials/visitors_now.html", context)
    refresh()
    context |= overview.figures(form.query, form.cleaned_data["metric"] or "pv")
    context |= _asked(form) | {
        "lacks_places": places.is_unreadable(),
        "is_waiting": queries.has_uncounted_logs(),
    }
    if "X-Figures-Version" in request.headers:
        return render(request, "analytics/partials/update.html", context | {"is_update": True})
    context["presets"] = overview.presets(form.query.period)
    return render(request, "analytics/traffic.html", context)


@require_safe
@staff_only
def breakdown(request: HttpRequest) -> HttpResponse:
    def table(form: QueryForm) -> dict[str, Any]:
        dimension = form.cleaned_data["dimension"]
        counts = form.query.breakdowns([dimension])[dimension]
        page = page_of(request, counts, _ROWS_A_PAGE)
        card = overview.card(dimension, counts, slice(page.start_index() - 1, page.end_index()))
        context = {"title": card["title"], "page": page, "card": card}
        return context if form.query.needs_raw_hits(dimension) else context | {"days_left_out": []}

    return _table(request, "breakdown", "ranking", _("Dashboard"), table, BreakdownForm)


@require_safe
@staff_only
def goals(request: HttpRequest) -> HttpResponse:
    def table(form: QueryForm) -> dict[str, Any]:
        page = page_of(request, form.query.goals_by_source(), _ROWS_A_PAGE)
        return {"page": page, "goals": overview.goal_rows(list(page))}

    return _table(request, "goals", "goals", _("Goals by source"), table)


@require_safe
@staff_only
def missing(request: HttpRequest) -> HttpResponse:
    def table(form: QueryForm) -> dict[str, Any]:
        page = page_of(request, form.query.missing_pages(), _ROWS_A_PAGE)
        return {"page": page, "missing": overview.missing_rows(list(page))}

    return _table(request, "missing", "missing", _("Missing pages"), table)


def _table(
    request: HttpRequest,
    api_route: str,
    partial: str,
    title: str,
    table: Callable[[QueryForm], dict[str, Any]],
    form_class: type[QueryForm] = QueryForm,
) -> HttpResponse:
    """`table` gives the `page` of rows, and the values of the partial that shows them."""
    respell_page_filter(request)
    if not (form := form_class(request.GET)).is_valid():
        return render(request, "analytics/table.html", {"form": form, "title": title}, status=400)
    refresh()
    frame = {
        "title": title,
        "table": f"analytics/partials/{partial}.html",
        "export": f"api:metrics-{api_route}",
    }
    return render(request, "analytics/table.html", _asked(form) | frame | table(form))


def _asked(form: QueryForm) -> dict[str, Any]:
    return {
        "form": form,
        "period": form.query.period,
        "filters": overview.chosen_filters(form.query),
        "days_left_out": form.query.days_left_out,
    }


@require_safe
@staff_only
def devices(request: HttpRequest) -> HttpResponse:
    refresh()
    by_year = {str(year): list(rows) for year, rows in groupby(device_shares(), lambda it: it.year)}
    year = request.GET.get("year", "")
    year = year if year in by_year else max(by_year, default="")
    cards = [
        _pie(dimension, [row for row in by_year.get(year, []) if row.dimension == dimension])
        for dimension in DIMENSIONS
    ]
    return render(
        request, "analytics/devices.html", {"years": by_year, "year": year, "cards": cards}
    )


def _pie(dimension: str, shares: list[Share]) -> dict[str, Any]:
    printed = rounded_shares([share.visitors for share in shares])
    rows = [
        (labels.value_label(dimension, share.value), replace(share, share=rounded))
        for share, rounded in zip(shares, printed, strict=True)
    ]
    slices = [(label, share.visitors) for label, share in rows[:_SLICES] if share.visitors]
    if rest := sum(share.visitors for share in shares[_SLICES:]):
        slices.append((_("Other"), rest))
    return {
        "title": labels.DIMENSIONS[dimension],
        "rows": rows,
        "labels": [label for label, _count in slices],
        "series": {labels.METRICS["uv"]: [count for _label, count in slices]},
    }


@require_safe
@staff_only
def hits(request: HttpRequest) -> HttpResponse:
    form = HitSearchForm(request.GET)
    context: dict[str, Any] = {"form": form, "dropped_before": Progress.get().dropped_before}
    context["marked_bots"] = MarkedBot.objects.all()
    if form.is_valid():
        context["hits"], context["newer"], context["older"] = form.found()
    return render(request, "analytics/hits.html", context, status=400 if form.errors else 200)


@require_safe
@staff_only
def sources(request: HttpRequest) -> HttpResponse:
    # Without the hash, since other sites keep this address.
    script = request.build_absolute_uri(f"{settings.STATIC_URL}dashboards/tracker.js")
    context = {"script": script, "sites": Site.objects.order_by("host")}
    return render(request, "analytics/sources.html", context)
