from datetime import UTC, datetime
from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import formats, timezone
from django.utils.translation import gettext_lazy as _

from blogrec.behavior.actions import delete_event
from blogrec.behavior.models import Event, GuestEvent, GuestTotal
from blogrec.core.admin_base import ReadOnlyAdmin


class BaseEventAdmin(ReadOnlyAdmin):
    """Only readers make events. Staff may delete them, and the posts' counters follow."""

    actions: Any = ["delete_selected"]
    list_filter = ["kind"]
    deferred = ["post__body", "post__html", "post__toc"]

    @admin.display(description=_("time"))
    def when(self, event: Event | GuestEvent) -> str:
        if event.time is None:
            return self.get_empty_value_display()
        return formats.localize(timezone.localtime(datetime.fromtimestamp(event.time, UTC)))

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        permitted = request.user.has_perm(f"behavior.delete_{self.opts.model_name}")
        return permitted or super().has_delete_permission(request, obj)

    def delete_model(self, request: HttpRequest, obj: Event | GuestEvent) -> None:
        delete_event(obj)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> None:
        for event in queryset:
            delete_event(event)


@admin.register(Event)
class EventAdmin(BaseEventAdmin):
    list_display: Any = ["user", "kind", "post", "when", "finished"]
    fields = [*list_display]
    list_select_related = ["user", "post"]
    search_fields = ["=user__username"]
    search_help_text = _("A whole username.")


@admin.register(GuestEvent)
class GuestEventAdmin(BaseEventAdmin):
    list_display: Any = ["guest", "kind", "post", "when", "finished", "is_counted"]
    fields = [*list_display]
    list_select_related = ["post"]
    search_fields = ["guest__exact"]


@admin.register(GuestTotal)
class GuestTotalAdmin(ReadOnlyAdmin):
    list_display: Any = ["post", "kind", "events"]
    fields = [*list_display]
    list_select_related = ["post"]
    deferred = BaseEventAdmin.deferred

    @admin.display(description=_("events"))
    def events(self, total: GuestTotal) -> int:
        return sum(total.quarters.values())
