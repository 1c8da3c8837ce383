"""Credits what a request achieved to the visit that it came from."""

from collections.abc import Callable
from urllib.parse import urlsplit

from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from analytics.actions import record_goal
from analytics.web.tracking import declines_tracking
from blogrec.core.goals import Goal, watching

_Handler = Callable[[HttpRequest], HttpResponse]


def goal_middleware(get_response: _Handler) -> _Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        with watching() as goals:
            response = get_response(request)
        if goals and response.status_code < 400 and not declines_tracking(request):
            for goal in goals:
                record_goal(
                    goal,
                    address=request.META["REMOTE_ADDR"],
                    agent=request.headers.get("User-Agent", ""),
                    path=_referring_path(request),
                    # Its link may be opened days after the visit that asked for it.
                    begun_at=reverse("subscribe") if goal == Goal.subscription else "",
                )
        return response

    return middleware


def _referring_path(request: HttpRequest) -> str:
    try:
        return urlsplit(request.headers.get("Referer", "")).path
    except ValueError:
        return ""
