"""Rate limits, counted in the shared cache so that they hold across processes."""

from django.conf import settings
from django.http import HttpRequest
from django_ratelimit.core import get_usage


def seconds_to_wait(request: HttpRequest, scope: str) -> int:
    """Count this request against settings.RATE_LIMITS[scope]; 0 means it may go ahead."""
    usage = get_usage(
        request, group=scope, key="user_or_ip", rate=settings.RATE_LIMITS[scope], increment=True
    )
    return max(usage["time_left"], 1) if usage and usage["should_limit"] else 0
