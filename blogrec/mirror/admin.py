from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from blogrec.core.admin_base import ReadOnlyAdmin
from blogrec.mirror.actions import forget_originals
from blogrec.mirror.models import Original


@admin.register(Original)
class OriginalAdmin(ReadOnlyAdmin):
    """Imports write these. Deleting them ends the mirror and keeps the posts."""

    actions: Any = ["delete_selected"]
    list_display = ["url", "post"]
    list_select_related = ["post"]
    list_filter = ["site"]
    deferred = ["post__body", "post__html", "post__toc"]
    search_fields = ["url"]

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        may_end = request.user.has_perm("mirror.delete_original")
        return may_end or super().has_delete_permission(request, obj)

    def delete_model(self, request: HttpRequest, obj: Original) -> None:
        forget_originals(Original.objects.filter(pk=obj.pk))

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Original]) -> None:
        forget_originals(queryset)
