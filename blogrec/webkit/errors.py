import sys

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string

from blogrec.core import outages


def server_error(request: HttpRequest) -> HttpResponse:
    """503 for a full disk or a database that is down, so that clients and crawlers come back."""
    outage = outages.behind(sys.exception())
    status, headers = (503, outages.HEADERS) if outage else (500, {})
    if outage and request.path_info.startswith("/api/v1/"):
        return JsonResponse({"detail": str(outage)}, status=status, headers=headers)
    # Without the request, the page needs no database.
    page = render_to_string("500.html", {"code": status, "outage": outage})
    return HttpResponse(page, status=status, headers=headers)
