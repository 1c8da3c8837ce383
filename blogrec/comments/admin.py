from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from blogrec.comments.actions import delete_comment, delete_comments
from blogrec.comments.models import Comment
from blogrec.core.admin_base import ReadOnlyAdmin


@admin.register(Comment)
class CommentAdmin(ReadOnlyAdmin):
    """Only its author words a comment. Staff may delete it, and its replies stay."""

    actions: Any = ["delete_selected"]
    list_display = ["__str__", "author", "guest_name", "post", "status", "created_at"]
    list_select_related = ["author", "post"]
    list_filter = ["status", "created_at"]
    search_fields = ["body", "=author__username", "=guest_name"]
    deferred = ["post__body", "post__html", "post__toc"]

    def has_delete_permission(self, request: HttpRequest, obj: Comment | None = None) -> bool:
        permitted = request.user.has_perm("comments.delete_comment")
        return permitted or super().has_delete_permission(request, obj)

    def delete_model(self, request: HttpRequest, obj: Comment) -> None:
        delete_comment(obj)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Comment]) -> None:
        delete_comments(queryset)
