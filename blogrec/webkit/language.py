"""The site's own language is for visitors who have asked for none that it speaks."""

from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase
from django.utils import translation
from django.utils.translation.trans_real import parse_accept_lang_header

from blogrec.accounts.middleware import NO_INTERFACE
from blogrec.blog.site_state import site_state
from blogrec.core.languages import language_named
from blogrec.webkit.site import state_of

View = Callable[[HttpRequest], HttpResponseBase]


def site_language_middleware(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        is_page = not (
            NO_INTERFACE.fullmatch(request.path_info) or request.path.startswith("/api/")
        )
        if is_page and not _asks_for_one(request):
            # A write must not find the state from before it.
            state = state_of(request) if request.method == "GET" else site_state()
            if state.site.language:
                translation.activate(state.site.language)
                request.LANGUAGE_CODE = state.site.language
        return get_response(request)

    return middleware


def _asks_for_one(request: HttpRequest) -> bool:
    accepted = parse_accept_lang_header(request.headers.get("Accept-Language", ""))
    chosen = request.COOKIES.get(settings.LANGUAGE_COOKIE_NAME, "")
    return any(map(language_named, [chosen, *(code for code, _ in accepted)]))
