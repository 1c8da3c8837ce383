from collections.abc import Mapping, Sequence
from typing import Any

from django.conf import settings
from django.core.paginator import Page, Paginator
from django.http import HttpRequest


def page_of(request: HttpRequest, rows: Any, size: int | None = None) -> Page[Any]:
    """The requested page. Lists shrink while people read, so one past the end is the last."""
    return Paginator(rows, size or settings.PAGE_SIZE).get_page(request.GET.get("page"))


def with_page(pages: Sequence[Mapping[str, Any]]) -> list[dict[str, Any]]:
    """Loads shared HTML whose `paging` is the count, the page's number and its size."""
    (values,) = pages
    count, number, size = values["paging"]
    return [{"page": Paginator(range(count), size).page(number), **values}]
