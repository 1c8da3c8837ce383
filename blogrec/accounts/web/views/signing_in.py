from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.views import LoginView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_post_parameters

from blogrec.accounts.web.forms import RegistrationForm, SignInForm
from blogrec.moderation.registration import Mode, current_mode, is_usable
from blogrec.two_step.gate import asks_for_code
from blogrec.webkit.guards import next_url, rate_limited

_password_page = LoginView.as_view(
    template_name="accounts/sign_in.html",
    authentication_form=SignInForm,
    redirect_authenticated_user=True,
)
sign_in = rate_limited("sign-in")(asks_for_code(_password_page))


@sensitive_post_parameters()
@rate_limited("register")
def register(request: HttpRequest) -> HttpResponse:
    destination = next_url(request, settings.LOGIN_REDIRECT_URL)
    if request.user.is_authenticated:
        return redirect(destination)
    if (mode := current_mode()) == Mode.CLOSED:
        status = 403 if request.method == "POST" else 200
        return render(request, "accounts/closed.html", status=status)
    code, by_invitation = request.GET.get("invitation", ""), mode == Mode.INVITE
    if by_invitation and code and request.method != "POST" and not is_usable(code):
        return render(request, "accounts/dead_invitation.html", status=400)
    form = RegistrationForm.of(request, by_invitation=by_invitation, initial={"invitation": code})
    if user := form.submit():
        login(request, user)
        messages.success(request, _("Welcome! Your account is ready."))
        if user.unconfirmed_email:
            messages.success(request, _("Confirm your email with the link that we sent to it."))
        return redirect(destination)
    return render(request, "accounts/register.html", {"form": form, "next": next_url(request)})
