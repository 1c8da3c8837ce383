"""The interests inferred for a user, and the switch that stops all personalization."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils.text import Truncator
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from blogrec.behavior.readers import Reader
from blogrec.webkit.guards import account_button, next_url, rate_limited, signed_in_user
from blogrec.webkit.paging import page_of
from blogrec.webkit.repeats import once
from recommend.interests import actions
from recommend.interests.inferred import inferred_for, name_of
from recommend.interests.removed import removable_by, removed_by
from recommend.models import RemovedInterest
from recommend.web.inferred_api import RemovalSerializer

_LATEST_REMOVED = 5


@login_required
@require_safe
def page(request: HttpRequest) -> HttpResponse:
    user = signed_in_user(request)
    inferred, removed = inferred_for(user), removed_by(user)
    context = {
        "groups": [(_("Topics"), inferred.topics), (_("Authors"), inferred.authors)],
        "page": page_of(request, inferred.sources),
        "removed": removed[:_LATEST_REMOVED],
        "has_more_removed": removed[_LATEST_REMOVED:].exists(),
    }
    return render(request, "recommend/inferred.html", context)


@login_required
@require_safe
def removed(request: HttpRequest) -> HttpResponse:
    rows = page_of(request, removed_by(signed_in_user(request)))
    return render(request, "recommend/removed.html", {"page": rows})


@account_button
@rate_limited("react")
def remove(request: HttpRequest) -> HttpResponse:
    user, asked = signed_in_user(request), RemovalSerializer(data=request.POST)
    if not asked.is_valid():
        raise BadRequest("kind and target must name a category, tag, author or post")
    kind = asked.validated_data["kind"]
    target = get_object_or_404(removable_by(user, kind), pk=asked.validated_data["target"]["pk"])
    actions.remove_interest(user, kind, target)
    name = Truncator(name_of(target)).chars(60)
    messages.success(request, _("“%s” no longer steers your suggestions.") % name)
    return HttpResponseRedirect(next_url(request, reverse("inferred-interests")))


@account_button
@rate_limited("react")
@once
def restore(request: HttpRequest, id: int) -> HttpResponse:
    actions.restore_interest(get_object_or_404(RemovedInterest, user=request.user, pk=id))
    return HttpResponseRedirect(next_url(request, reverse("inferred-interests")))


@require_POST
@rate_limited("react")
def switch(request: HttpRequest) -> HttpResponse:
    if (state := request.POST.get("state")) not in ("on", "off"):
        raise BadRequest("state must be on or off")
    actions.set_personalized(Reader.of(request), state == "on")
    return HttpResponseRedirect(next_url(request, reverse("for-you")))
