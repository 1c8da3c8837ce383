"""Confirming an email address."""

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from blogrec.accounts import emails
from blogrec.webkit.guards import account_button, origin_of, rate_limited, signed_in_user

_TOKEN_KEY = "email-token"


@never_cache
def open_link(request: HttpRequest, token: str) -> HttpResponse:
    """Moves the token out of the address, which the visit tracker would record."""
    request.session[_TOKEN_KEY] = token if emails.user_of_link(token) else ""
    return redirect("confirm-email")


@never_cache
def confirm(request: HttpRequest) -> HttpResponse:
    """It takes a button, since mail scanners open every link."""
    token = request.session.get(_TOKEN_KEY, "")
    account = emails.user_of_link(token)
    # Another link may have been opened since this page was.
    if not account or request.POST.get("account", account.username) != account.username:
        return render(request, "accounts/dead_email_link.html", status=400)
    if request.method != "POST":
        return render(request, "accounts/confirm_email.html", {"account": account})
    emails.confirm(request.session.pop(_TOKEN_KEY))
    messages.success(request, _("Your email address is confirmed."))
    return redirect("my-profile" if request.user == account else "latest")


@account_button
@rate_limited("write")
def unconfirmed(request: HttpRequest) -> HttpResponse:
    user = signed_in_user(request)
    if "cancel" in request.POST:
        emails.cancel(user)
        return redirect("my-profile")
    try:
        emails.send_again(user, origin_of(request))
    except ValidationError as error:
        messages.error(request, " ".join(error.messages))
    else:
        messages.success(request, _("A link is on its way. You can have one every five minutes."))
    return redirect("my-profile")
