"""The text model's page: its state, its coverage, and a button that fetches it."""

from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseNotAllowed
from django.shortcuts import redirect
from django.urls import URLPattern, path
from django.utils.translation import gettext_lazy as _

from blogrec.core.admin_base import ReadOnlyAdmin
from blogrec.meaning import fetch_state
from blogrec.meaning.models import PostVectors

_FETCH_PERMISSION = "meaning.change_postvectors"
_SPAN_BYTES = 8


@admin.register(PostVectors)
class PostVectorsAdmin(ReadOnlyAdmin):
    list_display = ["post", "passages", "model_version"]
    fields = ["post", "passages", "model_version"]
    deferred = ["vectors", "post__body", "post__html", "post__toc"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[PostVectors]:
        return super().get_queryset(request).select_related("post")

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.fetch_view)
        return [path("fetch/", view, name="meaning_fetch"), *super().get_urls()]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        # Imported late, as every process loads the admin site and these need numpy.
        from blogrec.meaning import backlog, text_model

        if not self.has_view_permission(request):
            raise PermissionDenied
        model, attempt = text_model.installed(), fetch_state.last_attempt()
        state = {
            "title": _("Text model"),
            "text_model": model,
            "damage": text_model.damage(),
            "coverage": model and backlog.coverage(model.version),
            "attempt": attempt,
            "is_fetching": attempt and fetch_state.is_under_way(),
            "is_requested": fetch_state.is_requested(),
            "source": fetch_state.wanted_source(),
            "may_fetch": request.user.has_perm(_FETCH_PERMISSION),
        }
        return super().changelist_view(request, state)

    def fetch_view(self, request: HttpRequest) -> HttpResponse:
        if request.method != "POST":
            return HttpResponseNotAllowed(["POST"])
        if not request.user.has_perm(_FETCH_PERMISSION):
            raise PermissionDenied
        fetch_state.request()
        return redirect("admin:meaning_postvectors_changelist")

    @admin.display(description=_("passages"))
    def passages(self, row: PostVectors) -> int:
        return len(row.spans) // _SPAN_BYTES
