"""Who may make a request, how often, and where it may send them afterwards."""

from collections.abc import Callable
from functools import wraps
from typing import Any, cast

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from blogrec.accounts.models import User
from blogrec.core.rates import seconds_to_wait

View = Callable[..., HttpResponseBase]


def rate_limited(scope: str, *, preview: str = "") -> Callable[[View], View]:
    """Count the view's POSTs against settings.RATE_LIMITS[scope], and its previews apart."""

    def decorate(view: View) -> View:
        @wraps(view)
        def limited(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
            counted = preview if preview and "preview" in request.POST else scope
            if request.method == "POST" and (wait := seconds_to_wait(request, counted)):
                response = render(request, "429.html", {"wait": wait}, status=429)
                response["Retry-After"] = wait
                return response
            return view(request, **arguments)

        return limited

    return decorate


def account_button(view: View) -> View:
    """For a signed-in user's POST that has no page to come back to after signing in."""
    return require_POST(login_required(view, redirect_field_name=None))


def signed_in_user(request: HttpRequest) -> User:
    """The user of a view that requires signing in."""
    return cast(User, request.user)


def next_url(request: HttpRequest, default: str = "") -> str:
    """The request's `next`, if that is a path on this site."""
    url = request.POST.get("next") or request.GET.get("next", "")
    is_local = url.startswith("/") and url_has_allowed_host_and_scheme(url, allowed_hosts=None)
    return url if is_local else default
