"""The endpoint that tracker.js reports to."""

from typing import Any
from urllib.parse import SplitResult, urlsplit

from django import forms
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.http.request import split_domain_port
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from analytics.actions import record_hit, record_reading
from analytics.models import Site
from analytics.own_views import is_own_view
from analytics.redaction import redacted
from blogrec.core.rates import seconds_to_wait

LARGEST_BODY = 32_768
_LONGEST_URL = 2000
_VISITOR, _VIEW = r"^[-A-Za-z0-9_]{1,64}\Z", r"^[0-9a-f]{1,20}\Z"


class ClippedField(forms.CharField):
    """A page view still counts when one of its details is too long."""

    def __init__(self, length: int, required: bool = False) -> None:
        super().__init__(required=required)
        self.length = length

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "")[: self.length]


class HitForm(forms.Form):
    url = ClippedField(_LONGEST_URL, required=True)
    visitor = forms.RegexField(_VISITOR)
    view = forms.RegexField(_VIEW, required=False)
    model = ClippedField(60)
    is_missing = forms.BooleanField(required=False)
    title = ClippedField(300)
    referrer = ClippedField(_LONGEST_URL)
    language = ClippedField(35)
    screen = ClippedField(11)
    color_depth = ClippedField(10)
    charset = ClippedField(20)
    java = forms.BooleanField(required=False)
    cookies = forms.BooleanField(required=False)

    def clean_url(self) -> SplitResult:
        url = _split(self.cleaned_data["url"])
        if url.scheme not in ("http", "https") or not _host(url):
            raise forms.ValidationError(_("This is not the address of a page."))
        return url


class ReadingForm(forms.Form):
    visitor = forms.RegexField(_VISITOR)
    view = forms.RegexField(_VIEW)
    seconds = forms.IntegerField(min_value=0)
    scroll = forms.IntegerField(min_value=0, max_value=100)


def declines_tracking(request: HttpRequest) -> bool:
    return "1" in (request.headers.get("DNT"), request.headers.get("Sec-GPC"))


@csrf_exempt
@require_POST
def track(request: HttpRequest) -> HttpResponse:
    if declines_tracking(request):
        return HttpResponse(status=204)
    if wait := seconds_to_wait(request, "track"):
        return _refusal(429, _("Too many requests."), {"Retry-After": wait})
    length = request.headers.get("Content-Length", "")
    if length.isdecimal() and float(length) > LARGEST_BODY:
        return _refusal(413, _("The request is too large."))
    form = (ReadingForm if "seconds" in request.POST else HitForm)(request.POST)
    if not form.is_valid():
        return JsonResponse(form.errors, status=400)
    if isinstance(form, ReadingForm):
        record_reading(**form.cleaned_data)
        return HttpResponse(status=204)
    url, referrer = form.cleaned_data.pop("url"), _split(form.cleaned_data.pop("referrer"))
    is_own = _host(url) == split_domain_port(request.get_host())[0]
    if not (is_own or Site.objects.filter(host=_host(url)).exists()):
        return _refusal(403, _("This site is not on the list of tracked sites."))
    # A page's referrer policy can turn its origin into "null".
    if (origin := request.headers.get("Origin", "null")) != "null" and (
        _host(_split(origin)) != _host(url)
    ):
        return _refusal(403, _("A site can report only its own pages."))
    if is_own and is_own_view(url.path, request.user):
        return HttpResponse(status=204)
    page, title = redacted(_stored(url, as_path=is_own), form.cleaned_data.pop("title"))
    came_from = _stored(referrer, as_path=is_own and referrer.netloc == url.netloc)
    record_hit(
        address=request.META["REMOTE_ADDR"],
        agent=request.headers.get("User-Agent", ""),
        url=page,
        title=title,
        referrer=redacted(came_from, "")[0],
        **form.cleaned_data,
    )
    return HttpResponse(status=204)


def _split(url: str) -> SplitResult:
    try:
        return urlsplit(url)
    except ValueError:
        return urlsplit("")


def _host(url: SplitResult) -> str:
    return split_domain_port(url.netloc.rpartition("@")[2])[0]


def _stored(url: SplitResult, as_path: bool) -> str:
    url = url._replace(netloc=url.netloc.rpartition("@")[2], fragment="")
    return (url._replace(scheme="", netloc="", path=url.path or "/") if as_path else url).geturl()


def _refusal(status: int, detail: str, headers: dict[str, Any] | None = None) -> HttpResponse:
    return JsonResponse({"detail": detail}, status=status, headers=headers)
