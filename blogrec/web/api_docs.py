"""The OpenAPI document, and the page that browses it."""

from typing import Any

from django.conf import settings
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView
from rest_framework.exceptions import NotFound
from rest_framework.request import Request

from blogrec.webkit.api.base import ApiView


class SchemaView(SpectacularAPIView, ApiView):
    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        # Django would load, and keep forever, a catalog for any name it is given.
        if request.query_params.get("lang", "en") not in dict(settings.LANGUAGES):
            raise NotFound


class DocsView(SpectacularSwaggerSplitView, ApiView):
    http_method_names = ["get", "head"]
    url_name = "api:schema"
    template_name = "web/api_docs.html"
