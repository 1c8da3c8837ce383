from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _

from blogrec.friends import actions, queries
from blogrec.friends.web.views.buttons import Button, back
from blogrec.webkit.guards import account_button, rate_limited, signed_in_user
from blogrec.webkit.paging import page_of
from recommend.friends.actions import dismiss, undismiss
from recommend.friends.serving import dismissed_by, people_for

_SUGGESTIONS_PER_PAGE = 12
BUTTONS = {
    "dismiss": Button(dismiss, _("%(name)s won't be suggested again.")),
    "undismiss": Button(undismiss, _("%(name)s may be suggested again.")),
}


@login_required
def dismissed(request: HttpRequest) -> HttpResponse:
    page = page_of(request, dismissed_by(signed_in_user(request)))
    return render(request, "friend_suggestions/dismissed.html", {"page": page})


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
    return back(request)
