from typing import Any

from django.contrib.auth.decorators import login_required
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from blogrec.accounts.models import User
from blogrec.behavior.queries import mark_reactions
from blogrec.behavior.readers import Reader
from blogrec.core.disk import if_there_is_room
from blogrec.friends import queries
from blogrec.friends.rules import people_visible_to
from blogrec.notifications.actions import mark_read
from blogrec.web.friends.feed import posts_by_friends
from blogrec.web.friends.inbox import notifications_for
from blogrec.web.views.guards import signed_in_user
from blogrec.web.views.paging import page_of
from recommend.friends.serving import dismissed_by, people_for

_SUGGESTIONS_PER_PAGE = 12


@login_required
def friends(request: HttpRequest) -> HttpResponse:
    people = queries.friends_of(signed_in_user(request))
    if name := request.GET.get("name", "").strip()[:150].replace("\0", ""):
        people = queries.named(people, name)
    return _people(request, "friends", people, name=name)


@login_required
def received(request: HttpRequest) -> HttpResponse:
    return _people(request, "received", queries.asking(signed_in_user(request)))


@login_required
def sent(request: HttpRequest) -> HttpResponse:
    return _people(request, "sent", queries.asked_by(signed_in_user(request)))


@login_required
def blocked(request: HttpRequest) -> HttpResponse:
    return _people(request, "blocked", queries.blocked_by(signed_in_user(request)))


@login_required
def dismissed(request: HttpRequest) -> HttpResponse:
    return _people(request, "dismissed", dismissed_by(signed_in_user(request)))


@login_required
def common(request: HttpRequest, id: int) -> HttpResponse:
    user = signed_in_user(request)
    other = get_object_or_404(people_visible_to(user), pk=id)
    return _people(request, "common", queries.common_friends(user, other), other=other)


@login_required
def suggestions(request: HttpRequest) -> HttpResponse:
    user = signed_in_user(request)
    page = page_of(request, people_for(user), _SUGGESTIONS_PER_PAGE)
    context = {"page": page, "suggestible": queries.is_suggestible(user)}
    return render(request, "friends/suggestions.html", context)


@login_required
def feed(request: HttpRequest) -> HttpResponse:
    page = page_of(request, posts_by_friends(signed_in_user(request)).as_cards())
    mark_reactions(Reader.of(request), page)
    return render(request, "friends/feed.html", {"page": page})


@login_required
def notifications(request: HttpRequest) -> HttpResponse:
    """Those on the page are read from now on, and look new this one time."""
    user = signed_in_user(request)
    page = page_of(request, notifications_for(user))
    if unread := [notification.pk for notification in page if not notification.is_read]:
        if_there_is_room(mark_read)(user, unread)
    return render(request, "friends/notifications.html", {"page": page})


def _people(
    request: HttpRequest, template: str, people: QuerySet[User], **context: Any
) -> HttpResponse:
    page = page_of(request, people)
    return render(request, f"friends/{template}.html", {"page": page, **context})
