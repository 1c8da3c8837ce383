"""What the pages that list posts have in common."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from django.conf import settings
from django.core.paginator import Page
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.safestring import SafeString

from blogrec.blog.models import Label
from blogrec.webkit.paging import with_page
from blogrec.webkit.shared_html import header_of, shared_by_guests, shared_html, shared_page
from blogrec.webkit.site import lists_of

SIDEBAR_CATEGORIES = 12
SIDEBAR_TAGS = 18


class Topic(NamedTuple):
    route: str
    pk: int
    name: str
    slug: str
    post_count: int

    def get_absolute_url(self) -> str:
        return reverse(self.route, args=[self.slug])


def list_page(
    request: HttpRequest,
    template: str,
    page: Page[Any],
    cards: SafeString,
    values: Mapping[str, Any],
    **personal: Any,
) -> HttpResponse:
    """Visitors share the page around the cards, unless it is empty or has `personal` context."""
    if personal or not cards:
        page.object_list = page.object_list if cards else []
        context = {"page": page, "cards": cards, "header": header_of(request)}
        return render(request, template, context | {**values, **personal})
    values = {"paging": (page.paginator.count, page.number, settings.PAGE_SIZE), **values}
    parts = {"cards": cards, "sidebar": sidebar(request)}
    return shared_page(request, template, values, parts, with_page)


def sidebar(request: HttpRequest) -> SafeString:
    lists = lists_of(request)
    largest = sorted(lists.categories(), key=lambda category: -category.post_count)
    topics = {
        "categories": _topics("category", largest[:SIDEBAR_CATEGORIES]),
        "tags": _topics("tag", lists.tags()[:SIDEBAR_TAGS]),
    }
    welcome = shared_by_guests(request, "blog/partials/welcome.html", {})
    return welcome + shared_html(request, "blog/partials/topic_widgets.html", topics)


def _topics(route: str, labels: Sequence[Label]) -> tuple[Topic, ...]:
    return tuple(Topic(route, each.pk, each.name, each.slug, each.post_count) for each in labels)
