"""The query strings of the dashboard's pages and API routes."""

import re
from datetime import date, timedelta
from functools import cached_property
from typing import TYPE_CHECKING, Any

from django import forms
from django.core.exceptions import ValidationError
from django.http import HttpRequest, QueryDict
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from analytics.addresses import searched_key
from analytics.periods import DEFAULT_DAYS, Period, Unit
from analytics.query import DIMENSIONS, TrafficQuery
from analytics.web import labels
from hadoop.traffic_terms import FIRST_YEAR, LAST_YEAR, LONGEST_VALUE

if TYPE_CHECKING:
    from analytics.browsing import HitSearch

HITS_A_PAGE = 50
# How far back one search can be paged or exported.
MOST_HITS = 10_000
# Each dimension's parameter. Links keep `page` for the number of a table's page.
FILTERS = {name: "path" if name == "page" else name for name in DIMENSIONS}
_AN_ADDRESS = re.compile(r"/|\.[a-z]")


def respell_page_filter(request: HttpRequest) -> None:
    """Turns `page=/a/` into `path=/a/`, so that paging and the links made from it keep it."""
    values = request.GET.getlist("page")
    if paths := list(filter(_AN_ADDRESS.search, values)):
        query = request.GET.copy()
        query.setlist("page", [value for value in values if value not in paths])
        query["path"] = paths[-1]
        request.META["QUERY_STRING"] = query.urlencode()
        request.GET = QueryDict(request.META["QUERY_STRING"])


def _within_years(moment: date) -> None:
    if not FIRST_YEAR <= moment.year <= LAST_YEAR:
        years = {"first": FIRST_YEAR, "last": LAST_YEAR}
        raise ValidationError(_("Choose days from %(first)s to %(last)s."), params=years)


class PeriodForm(forms.Form):
    by = forms.ChoiceField(
        label=_("Step"), choices=[("", _("Automatic")), *Unit.choices], required=False
    )
    period: Period

    def __init__(self, query: QueryDict) -> None:
        super().__init__(query)
        # `from` is a keyword, so these two can't be declared.
        for name, label in {"from": _("From"), "to": _("To")}.items():
            self.fields[name] = forms.DateField(
                label=label, required=False, validators=[_within_years]
            )

    def clean(self) -> None:
        if not self.errors:
            first, last = self.cleaned_data["from"], self.cleaned_data["to"]
            last = last or max(timezone.localdate(), first or date.min)
            first = first or max(last - timedelta(DEFAULT_DAYS - 1), date(FIRST_YEAR, 1, 1))
            self.period = Period.checked(first, last, self.cleaned_data["by"])


class QueryForm(PeriodForm):
    def __init__(self, query: QueryDict) -> None:
        super().__init__(query)
        for name in FILTERS.values():
            self.fields[name] = forms.CharField(
                required=False, strip=False, max_length=LONGEST_VALUE
            )

    @cached_property
    def query(self) -> TrafficQuery:
        given = {dimension: name for dimension, name in FILTERS.items() if name in self.data}
        filters = {dimension: self.cleaned_data[name] for dimension, name in given.items()}
        return TrafficQuery(self.period, filters)


class OverviewForm(QueryForm):
    metric = forms.ChoiceField(choices=labels.METRICS, required=False)


class BreakdownForm(QueryForm):
    dimension = forms.ChoiceField(choices=labels.DIMENSIONS)


class MomentField(forms.DateTimeField):
    def __init__(self, label: Any) -> None:
        widget = forms.DateTimeInput({"type": "datetime-local"})
        super().__init__(label=label, required=False, widget=widget, validators=[_within_years])


class HitSearchForm(forms.Form):
    since = MomentField(_("From"))
    until = MomentField(_("Before"))
    visitor = forms.CharField(label=_("Visitor"), required=False, max_length=200)
    session = forms.CharField(label=_("Session"), required=False, max_length=200)
    address = forms.CharField(label=_("Address"), required=False, max_length=60)
    page = forms.IntegerField(required=False, min_value=1, max_value=MOST_HITS // HITS_A_PAGE)

    def clean_address(self) -> int | None:
        text = self.cleaned_data["address"]
        key = searched_key(text)
        if text and key is None:
            raise ValidationError(_("Enter an IP address, or the hash shown in its place."))
        return key

    @property
    def search(self) -> "HitSearch":
        from analytics.browsing import HitSearch

        names = ["since", "until", "visitor", "session", "address"]
        return HitSearch(*(self.cleaned_data[name] for name in names))

    def found(self) -> tuple[list[dict[str, Any]], int | None, int | None]:
        """The page's hits, and the numbers of the pages before and after it."""
        number = self.cleaned_data["page"] or 1
        hits = self.search.newest(HITS_A_PAGE + 1, skip=(number - 1) * HITS_A_PAGE)
        has_more = len(hits) > HITS_A_PAGE and number * HITS_A_PAGE < MOST_HITS
        return hits[:HITS_A_PAGE], number - 1 or None, number + 1 if has_more else None
