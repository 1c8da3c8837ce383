"""Between the password and the code. Whoever waits here is not signed in."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.forms import AuthenticationForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone

from blogrec.accounts.models import User
from blogrec.two_step.models import Authenticator
from blogrec.two_step.queries import authenticator_of

SESSION_KEY = "awaits-code"
_WAITS_SECONDS = 600


class CodeNeeded(Exception):
    """An exception, so that a way in that doesn't ask for the code lets no one through."""

    def __init__(self, authenticator: Authenticator) -> None:
        self.authenticator = authenticator


def stop_for_code(user: User) -> None:
    if authenticator := authenticator_of(user):
        raise CodeNeeded(authenticator)


class GuardedSignInForm(AuthenticationForm):
    def clean(self) -> dict[str, Any]:
        values = super().clean()
        if self.user_cache:
            stop_for_code(self.user_cache)
        return values


def asks_for_code(view: Callable[..., Any]) -> Callable[..., Any]:
    """For a page that may raise CodeNeeded: it leads on to the page that takes the code."""

    @wraps(view)
    def asking(request: HttpRequest, *args: Any, **options: Any) -> HttpResponse:
        try:
            return view(request, *args, **options)
        except CodeNeeded as needed:
            user, until = needed.authenticator.user, timezone.now().timestamp() + _WAITS_SECONDS
            request.session.cycle_key()
            request.session[SESSION_KEY] = [user.pk, user.get_session_auth_hash(), until]
            wanted = request.POST.get("next") or request.GET.get("next")
            return redirect(reverse("sign-in-code", query={"next": wanted} if wanted else None))

    return asking


def waiting(request: HttpRequest) -> Authenticator | None:
    """That of the account whose password this session gave just now, if it is still that."""
    pk, password_mark, until = request.session.get(SESSION_KEY, [0, "", 0])
    user = User.objects.filter(pk=pk, is_active=True).first()
    is_recent = timezone.now().timestamp() < until
    if user and is_recent and user.get_session_auth_hash() == password_mark:
        return authenticator_of(user)
    return None
