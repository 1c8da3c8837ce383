from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from blogrec.core.admin_base import ReadOnlyAdmin
from blogrec.curation.models import Part, Pin, Series


@admin.register(Series)
class SeriesAdmin(ReadOnlyAdmin):
    list_display = ["title", "owner"]
    list_select_related = ["owner"]
    search_fields = ["title", "=owner__username"]

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        may_delete = request.user.has_perm("curation.delete_series")
        return may_delete or super().has_delete_permission(request, obj)


# Posts by their ids, since they may be drafts.
@admin.register(Part)
class PartAdmin(ReadOnlyAdmin):
    list_display = ["series", "position", "post_id"]
    fields = ["series", "position", "post_id"]


@admin.register(Pin)
class PinAdmin(ReadOnlyAdmin):
    list_display = ["post_id", "created_at"]
    fields = ["post_id", "created_at"]
