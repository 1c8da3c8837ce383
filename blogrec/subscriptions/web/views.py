"""Readers' pages. Opening a mailed link changes nothing, since mail scanners open them all."""

from contextlib import suppress
from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt

from blogrec.core.disk import if_there_is_room
from blogrec.mail.outbox import can_send_mail
from blogrec.subscriptions import actions, queries
from blogrec.subscriptions.models import KINDS
from blogrec.subscriptions.web.forms import ChoicesForm, SubscribeForm
from blogrec.webkit.guards import rate_limited, signed_in_user


def require_mail_server() -> None:
    if not can_send_mail():
        raise Http404


@rate_limited("subscribe")
def subscribe(request: HttpRequest) -> HttpResponse:
    require_mail_server()
    form = SubscribeForm.of(request)
    if form.submit():
        messages.success(
            request, _("Unless you are subscribed already, we have mailed you a link.")
        )
        return redirect("subscribe")
    return render(request, "subscriptions/subscribe.html", {"form": form})


@never_cache
@rate_limited("write")
def confirm(request: HttpRequest) -> HttpResponse:
    token = request.GET.get("token", "").replace("\0", "")
    try:
        if request.method == "POST":
            actions.confirm_subscription(token)
            return _step(request, _("You are subscribed"), _("The digest comes once a week."))
        email = actions.open_request(token).email
    except ValidationError as error:
        return _step(request, _("Subscribe"), error.messages[0], status=400)
    return _step(request, _("Confirm your subscription"), email, _("Subscribe"))


# RFC 8058: the mail provider posts here with no cookies, and for many people from one address.
@csrf_exempt
@never_cache
def unsubscribe(request: HttpRequest) -> HttpResponse:
    token = request.GET.get("token", "")
    try:
        kind = str(dict(KINDS)[actions.read_unsubscribe_token(token)[0]])
    except ValidationError as error:
        return _step(request, _("Unsubscribe"), error.messages[0], status=400)
    if request.method == "POST":
        actions.unsubscribe(token)
        return _step(request, _("You are unsubscribed"), _("No more mail of this kind: %s") % kind)
    return _step(request, _("Unsubscribe"), kind, _("Unsubscribe"))


@never_cache
def post_from_mail(request: HttpRequest, slug: str) -> HttpResponse:
    """The post's own page decides who may read it."""
    if request.method == "GET":
        with suppress(ValueError):
            if_there_is_room(actions.count_click)(UUID(request.GET.get("token", "")))
    return redirect(f"{reverse('post', args=[slug])}?utm_source=digest&utm_medium=email")


@login_required
@rate_limited("write")
def my_mail(request: HttpRequest) -> HttpResponse:
    require_mail_server()
    form = ChoicesForm.of(request, chosen=queries.choices_of(signed_in_user(request)))
    if form.submit():
        messages.success(request, _("Your choices are saved."))
        return redirect("my-mail")
    return render(request, "subscriptions/my_mail.html", {"form": form})


def _step(
    request: HttpRequest, heading: str, text: str, button: str = "", status: int = 200
) -> HttpResponse:
    context = {"heading": heading, "text": text, "button": button}
    return render(request, "subscriptions/step.html", context, status=status)
