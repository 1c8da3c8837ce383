"""Like and favorite. A form carries the state it wants, so sending it twice is harmless."""

from collections.abc import Callable
from http import HTTPStatus

from django.contrib.auth.decorators import login_required
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect
from django_htmx.middleware import HtmxDetails

from blogrec.behavior import actions
from blogrec.behavior import pending_favorite as wishes
from blogrec.behavior.queries import favorites_of, mark_reactions
from blogrec.behavior.readers import Reader
from blogrec.blog.models import Post
from blogrec.webkit.guards import next_url, rate_limited, signed_in_user, was_signed_out
from blogrec.webkit.paging import page_of

_STATES = {"on": True, "off": False}


@require_POST
@rate_limited("react")
def like(request: HttpRequest, slug: str) -> HttpResponse:
    return _react(request, slug, actions.set_like, "behavior/partials/like.html")


@require_POST
@rate_limited("react")
def favorite(request: HttpRequest, slug: str) -> HttpResponse:
    if not request.user.is_authenticated and not was_signed_out(request):
        if request.POST.get("state") == "on":
            wishes.remember(request, slug)
        sign_in = redirect_to_login(next_url(request, reverse("post", args=[slug])))
        return HttpResponseClientRedirect(sign_in.url) if HtmxDetails(request) else sign_in
    return _react(request, slug, actions.set_favorite, "behavior/partials/favorite.html")


@require_POST
@rate_limited("react")
def finished(request: HttpRequest, slug: str) -> HttpResponse:
    post = get_object_or_404(Post.objects.visible_to(request.user).only("slug").at(slug))
    actions.record_finish(Reader.of(request), post)
    return HttpResponse(status=HTTPStatus.NO_CONTENT)


def _react(
    request: HttpRequest, slug: str, action: Callable[[Reader, Post, bool], None], template: str
) -> HttpResponse:
    if was_signed_out(request):
        return HttpResponse(status=HTTPStatus.UNAUTHORIZED)
    reader = Reader.of(request)
    post = get_object_or_404(Post.objects.visible_to(reader.viewer).as_cards().at(slug))
    if (wanted := _STATES.get(request.POST.get("state", ""))) is None:
        raise BadRequest("state must be on or off")
    action(reader, post, wanted)
    back = next_url(request, post.get_absolute_url())
    if not HtmxDetails(request):
        return HttpResponseRedirect(back)
    mark_reactions(reader, [post])
    return render(request, template, {"post": post, "back": back})


@login_required
def favorites(request: HttpRequest) -> HttpResponse:
    page = page_of(request, favorites_of(signed_in_user(request)).as_cards())
    mark_reactions(Reader.of(request), page)
    return render(request, "behavior/favorites.html", {"page": page})
