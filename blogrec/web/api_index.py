from typing import Any, NoReturn

from drf_spectacular.utils import extend_schema
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.reverse import reverse

from blogrec.webkit.api.base import ApiView

_ROUTES = {
    "posts": "post-list",
    "recommendations": "recommendations",
    "search": "search",
    "friends": "friends",
    "notifications": "notifications",
    "metrics": "metrics",
    "categories": "category-list",
    "tags": "tag-list",
    "register": "register",
    "token": "token",
    "session": "session",
    "me": "me",
    "jobs": "job-list",
    "schema": "schema",
    "docs": "docs",
}
_LINKS = {"type": "object", "additionalProperties": {"type": "string", "format": "uri"}}


class IndexView(ApiView):
    @extend_schema(operation_id="index", tags=["index"], responses={200: _LINKS})
    def get(self, request: Request) -> Response:
        """Links to the API's resources."""
        return Response(
            {name: reverse(f"api:{route}", request=request) for name, route in _ROUTES.items()}
        )


class UnknownRouteView(ApiView):
    """Answers in JSON where the site would show its "not found" page."""

    schema = None

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> NoReturn:
        raise NotFound
