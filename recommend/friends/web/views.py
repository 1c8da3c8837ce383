from typing import Any
from django.contrib.auth.decorators import login_required
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from blogrec.accounts.models import User
from blogrec.behavior.queries import mark_reactions
from blogrec.behavior.readers import Reader
from blogrec.friends import queries
from blogrec.friends.rules import people_visible_to
from blogrec.notifications.actions import mark_read
from blogrec.friends.web.feed import posts_by_friends
from blogrec.notifications.web.inbox import notifications_for
from blogrec.webkit.guards import signed_in_user
from blogrec.webkit.paging import page_of
from recommend.friends.serving import dismissed_by, people_for
from collections.abc import Callable
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import BadRequest, ValidationError
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_safe
from blogrec.accounts.models import User
from blogrec.accounts.queries import called
from blogrec.friends import actions
from blogrec.friends.queries import Relation, people_to_act_on, relation
from blogrec.friends.rules import people_visible_to
from blogrec.notifications.actions import mark_read
from blogrec.webkit.guards import account_button
from blogrec.webkit.guards import next_url
from blogrec.webkit.guards import rate_limited
from blogrec.webkit.guards import signed_in_user
from recommend.friends.actions import dismiss, undismiss


_SUGGESTIONS_PER_PAGE = 12


@login_required
def dismissed(request: HttpRequest) -> HttpResponse:
    return _people(request, "dismissed", dismissed_by(signed_in_user(request)))


@login_required
def suggestions(request: HttpRequest) -> HttpResponse:
    user = signed_in_user(request)
    page = page_of(request, people_for(user), _SUGGESTIONS_PER_PAGE)
    context = {"page": page, "suggestible": queries.is_suggestible(user)}
    return render(request, "friend_suggestions/suggestions.html", context)


@account_button
@rate_limited("befriend")
def set_suggestible(request: HttpRequest) -> HttpResponse:
    if (state := request.POST.get("state")) not in ("on", "off"):
        raise BadRequest("state must be on or off")
    actions.set_suggestible(signed_in_user(request), state == "on")
    said = {"on": _("You may be suggested to others."), "off": _("You are suggested to nobody.")}
    messages.success(request, said[state])
    return _back(request)
