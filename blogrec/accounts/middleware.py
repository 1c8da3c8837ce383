"""Pages are in the language that the account has chosen, whatever the browser asks for."""

import re
from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase
from django.utils import translation

from blogrec.accounts.models import User

# These show no interface, so they need not look the account up.
NO_INTERFACE = re.compile(r"/(media/.*|track/|healthz|site\.css|robots\.txt|.*\.xml)")

View = Callable[[HttpRequest], HttpResponseBase]


def account_language_middleware(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        has_session = settings.SESSION_COOKIE_NAME in request.COOKIES
        if has_session and not NO_INTERFACE.fullmatch(request.path_info):
            use_account_language(request)
        return get_response(request)

    return middleware


def use_account_language(request: HttpRequest) -> None:
    if isinstance(request.user, User) and request.user.language:
        translation.activate(request.user.language)
        request.LANGUAGE_CODE = request.user.language
