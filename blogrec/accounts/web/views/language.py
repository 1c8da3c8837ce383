"""Choosing the language of the interface."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils import translation
from django.views.i18n import set_language

from blogrec.accounts import actions
from blogrec.accounts.models import User
from blogrec.core.languages import Language


def switch(request: HttpRequest) -> HttpResponse:
    """The browser keeps the choice too, so that signing out doesn't change the language."""
    code = request.POST.get("language", "")
    if isinstance(request.user, User) and code in Language.values:
        actions.set_language(request.user, code)
    return set_language(request)


def follow_choice(request: HttpRequest, response: HttpResponse, code: str) -> None:
    """Bring this request and the switch's cookie in line with what the profile now says."""
    name = settings.LANGUAGE_COOKIE_NAME
    if code:
        response.set_cookie(name, code, max_age=settings.LANGUAGE_COOKIE_AGE)
    else:
        request.COOKIES.pop(name, None)
        response.delete_cookie(name)
    translation.activate(code or translation.get_language_from_request(request))
