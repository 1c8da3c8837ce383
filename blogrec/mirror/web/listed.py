"""The only door that other sites' scripts have: for listed sites, and always as a guest."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django import forms
from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils import translation
from django.utils.cache import add_never_cache_headers, patch_vary_headers
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt

from analytics.models import Site
from blogrec.core.languages import language_named
from blogrec.core.rates import seconds_to_wait
from blogrec.mirror.addresses import LONGEST_URL, host_of, site_of

_View = Callable[[HttpRequest], HttpResponse]
_Answer = Callable[[HttpRequest, dict[str, Any]], HttpResponse]


class PageForm(forms.Form):
    url = forms.CharField(max_length=LONGEST_URL)
    lang = forms.CharField(required=False)

    def clean_url(self) -> str:
        if not host_of(self.cleaned_data["url"]):
            raise forms.ValidationError(_("This is not the address of a page."))
        return self.cleaned_data["url"]


def for_listed_sites(form: type[PageForm], rate: str) -> Callable[[_Answer], _View]:
    """The view gets the form's values and the `site` of the page that asks."""

    def decorate(view: _Answer) -> _View:
        @csrf_exempt
        @wraps(view)
        def guarded(request: HttpRequest) -> HttpResponse:
            request.user = AnonymousUser()
            origin = request.headers.get("Origin")
            if origin is not None and not _is_listed(origin):
                response = _not_listed()
            else:
                response = _answer(request, view, form, rate, origin)
                if origin:
                    response["Access-Control-Allow-Origin"] = origin
            patch_vary_headers(response, ["Origin"])
            add_never_cache_headers(response)
            return response

        return guarded

    return decorate


def _answer(
    request: HttpRequest, view: _Answer, form: type[PageForm], rate: str, origin: str | None
) -> HttpResponse:
    if wait := seconds_to_wait(request, rate):
        detail = {"detail": _("Too many requests.")}
        return JsonResponse(detail, status=429, headers={"Retry-After": wait})
    asked = form(request.POST if request.method == "POST" else request.GET)
    if not asked.is_valid():
        return JsonResponse(asked.errors, status=400)
    values = asked.cleaned_data
    host = host_of(values["url"])
    if origin and host_of(origin) != host:
        return JsonResponse({"detail": _("A site can report only its own pages.")}, status=403)
    if not (origin or _is_listed(values["url"])):
        return _not_listed()
    with translation.override(language_named(values["lang"]) or translation.get_language()):
        return view(request, values | {"site": site_of(host)})


def _is_listed(url: str) -> bool:
    return bool(host := host_of(url)) and Site.objects.filter(host=host).exists()


def _not_listed() -> HttpResponse:
    return JsonResponse({"detail": _("This site is not on the list of tracked sites.")}, status=403)
