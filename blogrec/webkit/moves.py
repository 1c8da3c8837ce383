from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect


def moved(request: HttpRequest, path: str) -> HttpResponse:
    """The answer at an old address of a post or label."""
    query = request.META.get("QUERY_STRING")
    response = redirect(path + (f"?{query}" if query else ""), permanent=True)
    # A browser that remembered it would go in circles once the old address was taken back.
    response["Cache-Control"] = "private, no-cache"
    return response
