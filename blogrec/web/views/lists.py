"""Pages that list posts, and the index of what they are filed under."""

from datetime import date
from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from blogrec.behavior.queries import favorites_of, mark_reactions
from blogrec.behavior.readers import Reader
from blogrec.blog.archive import FIRST_YEAR, LAST_YEAR, in_month, month_counts
from blogrec.blog.models import Category, Post, PostQuerySet, Tag
from blogrec.blog.queries import categories_in_use, tags_in_use
from blogrec.friends.rules import people_visible_to
from blogrec.web.views.guards import signed_in_user
from blogrec.web.views.paging import page_of

TAGS_PER_PAGE = 200


def latest(request: HttpRequest) -> HttpResponse:
    return _cards(request, "web/lists/latest.html", _visible(request).newest_first())


def hot(request: HttpRequest) -> HttpResponse:
    return _cards(request, "web/lists/hot.html", _visible(request).hottest_first())


def category(request: HttpRequest, slug: str) -> HttpResponse:
    found = get_object_or_404(Category, slug=slug)
    posts = _visible(request).filter(category=found).hottest_first()
    return _cards(request, "web/lists/category.html", posts, category=found)


def tag(request: HttpRequest, slug: str) -> HttpResponse:
    found = get_object_or_404(Tag, slug=slug)
    # A tag that only drafts carry is as private as they are.
    if not _visible(request, own_drafts=True).filter(tags=found).exists():
        raise Http404
    posts = _visible(request).filter(tags=found).newest_first()
    return _cards(request, "web/lists/tag.html", posts, tag=found)


def author(request: HttpRequest, username: str) -> HttpResponse:
    found = get_object_or_404(people_visible_to(request.user), username=username)
    posts = _visible(request).filter(author=found).newest_first()
    return _cards(request, "web/lists/author.html", posts, author=found)


@login_required
def favorites(request: HttpRequest) -> HttpResponse:
    return _cards(request, "web/me/favorites.html", favorites_of(signed_in_user(request)))


def topics(request: HttpRequest) -> HttpResponse:
    viewer = Reader.of(request).viewer
    tags = page_of(request, tags_in_use(viewer), TAGS_PER_PAGE)
    context = {"categories": categories_in_use(viewer), "page": tags}
    return render(request, "web/lists/topics.html", context)


def archive(request: HttpRequest) -> HttpResponse:
    return render(request, "web/lists/archive.html", {"months": month_counts(_visible(request))})


def month(request: HttpRequest, year: int, month: int) -> HttpResponse:
    if not (FIRST_YEAR <= year <= LAST_YEAR and 1 <= month <= 12):
        raise Http404
    posts = in_month(_visible(request), year, month).newest_first()
    return _cards(request, "web/lists/month.html", posts, month=date(year, month, 1))


def _visible(request: HttpRequest, *, own_drafts: bool = False) -> PostQuerySet:
    posts = Post.objects.visible_to(Reader.of(request).viewer, own_drafts=own_drafts)
    return posts.filter(is_page=False)


def _cards(
    request: HttpRequest, template: str, posts: PostQuerySet, **context: Any
) -> HttpResponse:
    page = page_of(request, posts.as_cards())
    mark_reactions(Reader.of(request), page)
    return render(request, template, {"page": page, **context})
