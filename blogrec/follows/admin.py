from django.contrib import admin
from django.http import HttpRequest

from blogrec.core.admin_base import ReadOnlyAdmin
from blogrec.follows.models import Follow


@admin.register(Follow)
class FollowAdmin(ReadOnlyAdmin):
    """Only users choose what they follow. Staff may delete a follow."""

    list_display = ["user", "author", "tag", "category", "created_at"]
    list_select_related = ["user", "author", "tag", "category"]
    list_filter = ["created_at"]
    search_fields = ["=user__username", "=author__username", "tag__name__iexact"]

    def has_delete_permission(self, request: HttpRequest, obj: Follow | None = None) -> bool:
        permitted = request.user.has_perm("follows.delete_follow")
        return permitted or super().has_delete_permission(request, obj)
