"""Taking one's data along, and leaving."""

from django.contrib import messages
from django.contrib.auth import logout
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_post_parameters

from blogrec.accounts.web.download import data_response
from blogrec.accounts.web.forms import AccountDeletionForm
from blogrec.webkit.guards import account_button, rate_limited, signed_in_user


@sensitive_post_parameters()
@login_required
@rate_limited("sign-in")  # This form also tells whether a password is right.
def overview(request: HttpRequest) -> HttpResponse:
    form = AccountDeletionForm.of(request)
    if not form.submit():
        return render(request, "accounts/own_data.html", {"form": form})
    logout(request)
    messages.success(request, _("Your account has been deleted."))
    return redirect("latest")


@account_button
@rate_limited("export")
def download(request: HttpRequest) -> HttpResponseBase:
    return data_response(signed_in_user(request))
