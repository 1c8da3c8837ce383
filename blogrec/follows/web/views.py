from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import BadRequest, ValidationError
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render

from blogrec.behavior.queries import mark_reactions
from blogrec.behavior.readers import Reader
from blogrec.blog.web.language_filter import asked_language, filter_context
from blogrec.follows import queries
from blogrec.follows.actions import set_following
from blogrec.webkit.guards import account_button, next_url, rate_limited, signed_in_user
from blogrec.webkit.paging import page_of

ROWS_PER_PAGE = 50
_STATES = {"on": True, "off": False}


@login_required
def feed(request: HttpRequest) -> HttpResponse:
    posts = queries.feed_of(signed_in_user(request)).in_language(asked_language(request))
    page = page_of(request, posts.one_version().as_cards())
    mark_reactions(Reader.of(request), page)
    return render(request, "follows/feed.html", {"page": page, **filter_context(request)})


@login_required
def following(request: HttpRequest) -> HttpResponse:
    page = page_of(request, queries.followed_by(signed_in_user(request)), ROWS_PER_PAGE)
    return render(request, "follows/following.html", {"page": page})


@login_required
def followers(request: HttpRequest) -> HttpResponse:
    user = signed_in_user(request)
    page = page_of(request, queries.followers_of(user, user), ROWS_PER_PAGE)
    return render(request, "follows/following.html", {"page": page, "are_followers": True})


@account_button
@rate_limited("befriend")
def follow(request: HttpRequest, kind: str, name: str) -> HttpResponse:
    """The form carries the state it wants, so sending it twice is harmless."""
    user = signed_in_user(request)
    if (target := queries.find_target(user, kind, name)) is None:
        raise Http404
    if (wanted := _STATES.get(request.POST.get("state", ""))) is None:
        raise BadRequest("state must be on or off")
    try:
        set_following(user, target, wanted)
    except ValidationError as error:
        messages.error(request, " ".join(error.messages))
    return HttpResponseRedirect(next_url(request, target.get_absolute_url()))
