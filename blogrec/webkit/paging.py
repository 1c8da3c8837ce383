from typing import Any

from django.conf import settings
from django.core.paginator import Page, Paginator
from django.http import HttpRequest


def page_of(request: HttpRequest, rows: Any, size: int | None = None) -> Page[Any]:
    """The requested page. Lists shrink while people read, so one past the end is the last."""
    return Paginator(rows, size or settings.PAGE_SIZE).get_page(request.GET.get("page"))
