import sys

from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string

_RETRY_SECONDS = "30"


def server_error(request: HttpRequest) -> HttpResponse:
    """503 for a database that is down or busy, so that clients and crawlers come back."""
    is_outage = isinstance(sys.exception(), OperationalError | InterfaceError)
    status, headers = (503, {"Retry-After": _RETRY_SECONDS}) if is_outage else (500, {})
    # Without the request, the page needs no database.
    page = render_to_string("500.html", {"code": status})
    return HttpResponse(page, status=status, headers=headers)
