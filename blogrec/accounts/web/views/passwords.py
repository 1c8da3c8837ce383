"""Asking for a password link, and following one."""

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.tokens import default_token_generator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from blogrec.accounts import passwords
from blogrec.accounts.web.forms import NewPasswordForm, ResetRequestForm
from blogrec.mail.outbox import can_send_mail
from blogrec.two_step.gate import asks_for_code, stop_for_code
from blogrec.webkit.guards import rate_limited

_TOKEN_KEY = "password-token"


@rate_limited("reset")
def request_reset(request: HttpRequest) -> HttpResponse:
    form = ResetRequestForm.of(request)
    if form.submit():
        messages.success(request, _("If an account has that address, a link is on its way."))
        return redirect("reset-password")
    context = {"form": form, "can_send_mail": can_send_mail()}
    return render(request, "accounts/reset.html", context)


@never_cache
def open_link(request: HttpRequest, uid: str, token: str) -> HttpResponse:
    """Moves the token out of the address, which the visit tracker would record."""
    if default_token_generator.check_token(passwords.user_of_link(uid), token):
        request.session[_TOKEN_KEY] = [uid, token]
    else:
        request.session.pop(_TOKEN_KEY, None)
    return redirect("choose-password")


@never_cache
@sensitive_post_parameters()
@rate_limited("sign-in")
@asks_for_code
def choose(request: HttpRequest) -> HttpResponse:
    uid, token = request.session.get(_TOKEN_KEY, ["", ""])
    account = passwords.user_of_link(uid)
    if account is None or not default_token_generator.check_token(account, token):
        return render(request, "accounts/dead_link.html", status=400)
    form = NewPasswordForm.of(request, account=account)
    if not form.submit():
        return render(request, "accounts/choose.html", {"form": form})
    del request.session[_TOKEN_KEY]
    stop_for_code(account)
    login(request, account)
    messages.success(request, _("Your password is set, and you are signed in."))
    return redirect(settings.LOGIN_REDIRECT_URL)
