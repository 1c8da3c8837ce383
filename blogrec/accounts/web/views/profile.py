"""A user's own profile, password and API token."""

from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from blogrec.accounts import actions
from blogrec.accounts.web.forms import PasswordForm, ProfileForm
from blogrec.accounts.web.views.language import follow_choice
from blogrec.webkit.guards import account_button, rate_limited, signed_in_user


@sensitive_post_parameters("current_password")
@login_required
def profile(request: HttpRequest) -> HttpResponseBase:
    # Sent with a password, this form also tells whether it is right.
    scope = "sign-in" if request.POST.get("current_password") else "write"
    return rate_limited(scope)(_profile)(request)


def _profile(request: HttpRequest) -> HttpResponse:
    user = signed_in_user(request)
    stored = {name: getattr(user, name) for name in actions.PROFILE_FIELDS}
    form = ProfileForm.of(request, initial=stored, files=request.FILES or None)
    if saved := form.submit():
        response = redirect("my-profile")
        if saved.language != user.language:
            follow_choice(request, response, saved.language)
        messages.success(request, _("Profile saved."))
        return response
    return render(request, "accounts/profile.html", {"form": form})


@sensitive_post_parameters()
@login_required
@rate_limited("sign-in")  # This form also tells whether a password is right.
def password(request: HttpRequest) -> HttpResponse:
    form = PasswordForm.of(request)
    if user := form.submit():
        update_session_auth_hash(request, user)
        messages.success(request, _("Password changed."))
        return redirect("my-password")
    return render(request, "accounts/password.html", {"form": form})


@never_cache
@login_required
def token(request: HttpRequest) -> HttpResponse:
    context = {
        "token": getattr(request.user, "auth_token", None),
        "site_url": request.build_absolute_uri("/"),
    }
    return render(request, "accounts/token.html", context)


@account_button
@rate_limited("write")
def create_token(request: HttpRequest) -> HttpResponse:
    actions.issue_token(signed_in_user(request))
    messages.success(request, _("Token created."))
    return redirect("my-token")


@account_button
def revoke_token(request: HttpRequest) -> HttpResponse:
    actions.revoke_token(signed_in_user(request))
    messages.success(request, _("Token revoked."))
    return redirect("my-token")
