from typing import Any
from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from blogrec.accounts.queries import meant_username
from blogrec.behavior.readers import Reader
from blogrec.core.rates import seconds_to_wait
from blogrec.webkit.guards import staff_only
from blogrec.webkit.paging import page_of
from blogrec.webkit.shared_html import header_of
from search.reports import query_report
from search.web.parameters import Answer, SearchSerializer

REPORT_PERIODS = [7, 30, 90]
_FILTERS = ["language", "category", "tag", "author", "since", "until"]


def search(request: HttpRequest) -> HttpResponse:
    if wait := seconds_to_wait(request, "search"):
        response = render(request, "429.html", {"wait": wait}, status=429)
        response["Retry-After"] = wait
        return response
    asked = SearchSerializer(data=request.GET)
    context: dict[str, Any] = {"searched": request.GET.get("q", "").strip()}
    if not asked.is_valid():
        context["problems"] = {problem for some in asked.errors.values() for problem in some}
    elif asked.validated_data["q"]:
        answer = Answer(Reader.of(request), **asked.validated_data)
        page = page_of(request, answer.results.ids)
        answer.count_once(page.number)
        context |= {
            "answer": answer,
            # Or each of the forty buttons would work it out.
            "back": request.get_full_path(),
            "page": page,
            "hits": answer.hits(list(page)),
            "groups": _groups(request, answer),
            "unfiltered": _link(request, dict.fromkeys(_FILTERS, "")),
        }
    return render(request, "search/results.html", context | {"header": header_of(request)})


def _groups(request: HttpRequest, answer: Answer) -> list[dict[str, Any]]:
    """Each choice as a link that sets its filter, or clears it if it is set."""
    headings = {
        "language": _("Language"),
        "category": _("Category"),
        "tag": _("Tag"),
        "author": _("Author"),
        "year": _("Year"),
    }
    choices, groups = answer.choices(), []
    chosen = request.GET.dict() | {"language": answer.filters.language}
    if answer.filters.author:
        chosen["author"] = meant_username(answer.filters.author)
    for kind, heading in headings.items():
        links = []
        for choice in choices[kind]:
            days = {"since": f"{choice.value}-01-01", "until": f"{choice.value}-12-31"}
            wanted = days if kind == "year" else {kind: choice.value}
            is_set = all(chosen.get(name) == value for name, value in wanted.items())
            url = _link(request, dict.fromkeys(wanted, "") if is_set else wanted)
            links.append({"choice": choice, "is_set": is_set, "url": url})
        # A site in one language has no use for that choice.
        if links and (kind != "language" or len(links) > 1 or chosen[kind]):
            groups.append({"heading": heading, "links": links})
    return groups


def _link(request: HttpRequest, changes: dict[str, str]) -> str:
    changed = {name: [value] if value else [] for name, value in {**changes, "page": ""}.items()}
    return f"?{urlencode(dict(request.GET.lists()) | changed, doseq=True)}"


@staff_only
def report(request: HttpRequest) -> HttpResponse:
    days = next((days for days in REPORT_PERIODS if str(days) == request.GET.get("days")), 30)
    context = {"report": query_report(days), "periods": REPORT_PERIODS}
    return render(request, "search/report.html", context)
