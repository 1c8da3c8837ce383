"""Pages that list posts, and the index of what they are filed under."""

from datetime import date
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.safestring import SafeString

from blogrec.accounts.queries import called
from blogrec.blog.archive import FIRST_YEAR, LAST_YEAR
from blogrec.blog.models import Category, Post, Tag
from blogrec.blog.web.cards import cards_of
from blogrec.blog.web.language_filter import asked_language, filter_context
from blogrec.blog.web.list_pages import list_page
from blogrec.curation.queries import pinned_first, pinned_ids
from blogrec.friends.rules import people_visible_to
from blogrec.webkit.moves import moved
from blogrec.webkit.paging import page_of
from blogrec.webkit.shared_html import Parts
from blogrec.webkit.site import lists_of

TAGS_PER_PAGE = 200


def latest(request: HttpRequest) -> HttpResponse:
    lists = lists_of(request)
    page, pins = page_of(request, pinned_first(lists, asked_language(request))), pinned_ids(lists)
    top: dict[int, Parts] = {post_id: {} for post_id in page.object_list if post_id in pins}
    cards = cards_of(request, top, is_pinned=True) if top else SafeString()
    cards += cards_of(request, {post_id: {} for post_id in page.object_list[len(top) :]})
    return list_page(request, "blog/lists/latest.html", page, cards, filter_context(request))


def hot(request: HttpRequest) -> HttpResponse:
    ids = lists_of(request).hottest(language=asked_language(request))
    return _list(request, "blog/lists/hot.html", ids)


def category(request: HttpRequest, slug: str) -> HttpResponse:
    found = get_object_or_404(Category.objects.at(slug))
    if found.slug != slug:
        return moved(request, found.get_absolute_url())
    ids = lists_of(request).hottest(category=found.pk, language=asked_language(request))
    return _list(request, "blog/lists/category.html", ids, category=found)


def tag(request: HttpRequest, slug: str) -> HttpResponse:
    found = get_object_or_404(Tag.objects.at(slug))
    ids = _newest(request, tag=found.pk)
    # A tag that only drafts carry is as private as they are.
    openable = Post.objects.visible_to(request.user, own_drafts=True)
    if not len(ids) and not openable.filter(tags=found).exists():
        raise Http404
    if found.slug != slug:
        return moved(request, found.get_absolute_url())
    return _list(request, "blog/lists/tag.html", ids, tag=found)


def author(request: HttpRequest, username: str) -> HttpResponse:
    people = people_visible_to(request.user)
    if not (found := people.filter(username=username).first()):
        return redirect(get_object_or_404(called(people, username)))
    ids = _newest(request, author=found.pk)
    return _list(request, "blog/lists/author.html", ids, author=found)


def month(request: HttpRequest, year: int, month: int) -> HttpResponse:
    if not (FIRST_YEAR <= year <= LAST_YEAR and 1 <= month <= 12):
        raise Http404
    first = date(year, month, 1)
    return _list(request, "blog/lists/month.html", _newest(request, month=first), month=first)


def topics(request: HttpRequest) -> HttpResponse:
    lists = lists_of(request)
    tags = page_of(request, lists.tags(), TAGS_PER_PAGE)
    return render(
        request, "blog/lists/topics.html", {"categories": lists.categories(), "page": tags}
    )


def archive(request: HttpRequest) -> HttpResponse:
    months = lists_of(request).months(asked_language(request))
    return render(request, "blog/lists/archive.html", {"months": months, **filter_context(request)})


def _newest(request: HttpRequest, **only: Any) -> Any:
    return lists_of(request).newest(language=asked_language(request), **only)


def _list(request: HttpRequest, template: str, ids: Any, **subject: Any) -> HttpResponse:
    page = page_of(request, ids)
    cards = cards_of(request, {post_id: {} for post_id in page.object_list})
    # A page about a subject shows who follows it, and more that differs between visitors.
    return list_page(request, template, page, cards, filter_context(request), **subject)
