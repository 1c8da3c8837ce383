from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from worker.health import examine


@never_cache
@require_safe
def healthz(request: HttpRequest) -> JsonResponse:
    """503 when readers can't be served; with `?strict`, when anything at all is wrong.

    Anyone may ask, so it gives only states. `blogrec doctor` gives the causes.
    """
    checks = {finding.name: finding.state for finding in examine(thorough=False)}
    if checks["database"] != "ok":
        status = "down"
    else:
        status = "ok" if set(checks.values()) == {"ok"} else "degraded"
    failing = status == "down" or (status == "degraded" and "strict" in request.GET)
    return JsonResponse({"status": status, "checks": checks}, status=503 if failing else 200)
