"""What the apps' admin classes share."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest


class LargeTableAdmin(admin.ModelAdmin[Any]):
    """Lists that stay quick however many rows there are."""

    list_per_page = 50
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER
    ordering = ["-pk"]
    # Long columns, left unread until a page shows them.
    deferred: list[str] = []

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return super().get_queryset(request).defer(*self.deferred)


class ReadOnlyAdmin(LargeTableAdmin):
    """For rows that only jobs and actions write."""

    actions = None

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        # Deleting a user or a post asks this about each row that would go with it.
        match = request.resolver_match
        own_page = match is not None and getattr(match.func, "model_admin", None) is self
        return not own_page and request.user.is_staff
