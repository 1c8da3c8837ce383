"""Staff routes that answer in JSON, or with `?format=csv` as a download."""

from typing import Any, TypeVar

from django import forms
from django.core.exceptions import ValidationError
from rest_framework import permissions, renderers
from rest_framework.response import Response

from analytics.web.forms import respell_page_filter
from blogrec.webkit.api.base import ApiView

F = TypeVar("F", bound=forms.Form)


class CsvRenderer(renderers.BaseRenderer):
    """Lets a client ask for CSV; the view writes it."""

    media_type = "text/csv"
    format = "csv"


class MetricsView(ApiView):
    permission_classes: list[type[permissions.BasePermission]] = [permissions.IsAdminUser]
    renderer_classes = [renderers.JSONRenderer, CsvRenderer]

    @property
    def wants_csv(self) -> bool:
        return isinstance(self.request.accepted_renderer, CsvRenderer)

    def valid_query(self, form_class: type[F]) -> F:
        respell_page_filter(self.request._request)
        form = form_class(self.request.query_params)
        if not form.is_valid():
            errors: dict[str, Any] = dict(form.errors)
            if general := errors.pop("__all__", None):
                errors["non_field_errors"] = general
            raise ValidationError(errors)
        return form

    def finalize_response(self, request: Any, response: Any, *args: Any, **kwargs: Any) -> Any:
        if isinstance(response, Response):
            # Errors are JSON whatever was asked for.
            request.accepted_renderer = renderers.JSONRenderer()
            request.accepted_media_type = request.accepted_renderer.media_type
        return super().finalize_response(request, response, *args, **kwargs)
