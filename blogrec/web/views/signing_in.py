from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.views import LoginView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_post_parameters

from blogrec.moderation.registration import Mode, current_mode
from blogrec.web.forms.accounts import RegistrationForm, SignInForm
from blogrec.web.views.guards import next_url, rate_limited

sign_in = rate_limited("sign-in")(
    LoginView.as_view(
        template_name="web/accounts/sign_in.html",
        authentication_form=SignInForm,
        redirect_authenticated_user=True,
    )
)


@sensitive_post_parameters()
@rate_limited("register")
def register(request: HttpRequest) -> HttpResponse:
    destination = next_url(request, settings.LOGIN_REDIRECT_URL)
    if request.user.is_authenticated:
        return redirect(destination)
    if (mode := current_mode()) == Mode.CLOSED:
        status = 403 if request.method == "POST" else 200
        return render(request, "community/accounts/closed.html", status=status)
    form = RegistrationForm.of(
        request,
        by_invitation=mode == Mode.INVITE,
        initial={"invitation": request.GET.get("invitation", "")},
    )
    if user := form.submit():
        login(request, user)
        messages.success(request, _("Welcome! Your account is ready."))
        return redirect(destination)
    return render(request, "web/accounts/register.html", {"form": form, "next": next_url(request)})
