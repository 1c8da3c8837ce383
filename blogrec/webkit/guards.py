"""Who may make a request, how often, and where it may send them afterwards."""

from collections.abc import Callable
from functools import wraps
from http import HTTPStatus
from typing import Any, cast

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import permission_required
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh
from django_htmx.middleware import HtmxDetails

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
    """For a signed-in user's POST. Signing in leads back to the page that it came from."""

    @wraps(view)
    def guarded(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        if request.user.is_authenticated:
            return view(request, **arguments)
        if HtmxDetails(request):
            return HttpResponse(status=HTTPStatus.UNAUTHORIZED)
        messages.error(request, _("You are signed out, so nothing was changed."))
        back = _referring_page(request)
        return redirect_to_login(back) if back else redirect("sign-in")

    return require_POST(guarded)


def was_signed_out(request: HttpRequest) -> bool:
    """The page that sent this still shows an account, as buttons.js says."""
    return "X-Signed-In" in request.headers and not request.user.is_authenticated


def _referring_page(request: HttpRequest) -> str:
    origin, referrer = request.build_absolute_uri("/"), request.headers.get("Referer", "")
    return f"/{referrer.removeprefix(origin)}" if referrer.startswith(origin) else ""


def signed_in_user(request: HttpRequest) -> User:
    """The user of a view that requires signing in."""
    return cast(User, request.user)


def next_url(request: HttpRequest, default: str = "") -> str:
    """The request's `next`, if that is a path on this site."""
    url = request.POST.get("next") or request.GET.get("next", "")
    is_local = url.startswith("/") and url_has_allowed_host_and_scheme(url, allowed_hosts=None)
    return url if is_local else default


def origin_of(request: HttpRequest) -> str:
    """For links that leave the site. Django has checked the host against ALLOWED_HOSTS."""
    return settings.SITE_URL or f"{request.scheme}://{request.get_host()}"


def staff_only(view: View) -> View:
    @wraps(view)
    def guarded(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        if request.user.is_staff:
            return view(request, **arguments)
        if "HX-Request" in request.headers:
            # An open dashboard whose session has ended; htmx would show the answer inside it.
            return HttpResponseClientRefresh()
        if request.user.is_authenticated:
            raise PermissionDenied
        return redirect_to_login(request.get_full_path())

    return never_cache(guarded)


def staff_with(permission: str) -> Callable[[View], View]:
    return lambda view: staff_only(permission_required(permission, raise_exception=True)(view))
