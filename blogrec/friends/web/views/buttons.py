"""What the buttons do. Each says what came of it and returns to its page."""

from collections.abc import Callable
from typing import NamedTuple

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import ValidationError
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
from blogrec.webkit.guards import account_button, next_url, rate_limited, signed_in_user


class Button(NamedTuple):
    action: Callable[[User, User], None]
    message: object
    # The other may have asked, or accepted, since the page was shown.
    may_end_as_friends: bool = False


_NOW_FRIENDS = _("You and %(name)s are friends.")
BUTTONS = {
    "request": Button(actions.send_request, _("Your request to %(name)s is sent."), True),
    "accept": Button(actions.accept_request, _NOW_FRIENDS),
    "decline": Button(actions.decline_request, _("You declined the request from %(name)s."), True),
    "cancel": Button(actions.cancel_request, _("Your request to %(name)s is cancelled."), True),
    "unfriend": Button(actions.unfriend, _("You and %(name)s are no longer friends.")),
    "block": Button(actions.block, _("You blocked %(name)s.")),
    "unblock": Button(actions.unblock, _("You unblocked %(name)s.")),
}


@account_button
@rate_limited("befriend")
def act(request: HttpRequest, id: int, button: Button) -> HttpResponse:
    person = get_object_or_404(people_to_act_on(signed_in_user(request)), pk=id)
    return _act(request, person, button)


@account_button
@rate_limited("befriend")
def request_by_name(request: HttpRequest) -> HttpResponse:
    name = request.POST.get("username", "").strip()
    people = people_visible_to(signed_in_user(request))
    for spelling in (name, name.removeprefix("@")):
        if person := called(people, spelling).first():
            return _act(request, person, BUTTONS["request"])
    messages.error(request, _("Nobody has the username “%(name)s”.") % {"name": name[:150]})
    return back(request)


@require_safe
@login_required
def confirm(request: HttpRequest, id: int, action: str) -> HttpResponse:
    user = signed_in_user(request)
    person = get_object_or_404(people_visible_to(user).exclude(pk=user.pk), pk=id)
    context = {"person": person, "action": action, "back": next_url(request, reverse("friends"))}
    return render(request, "friends/confirm.html", context)


def _act(request: HttpRequest, person: User, button: Button) -> HttpResponse:
    user, message = signed_in_user(request), button.message
    try:
        button.action(user, person)
    except ValidationError as error:
        messages.error(request, " ".join(error.messages))
    else:
        if button.may_end_as_friends and relation(user, person) == Relation.FRIEND:
            message = _NOW_FRIENDS
        messages.success(request, str(message) % {"name": person.display_name})
    return back(request)


def back(request: HttpRequest) -> HttpResponse:
    return HttpResponseRedirect(next_url(request, reverse("friends")))
