from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from blogrec.core.admin_base import ReadOnlyAdmin
from blogrec.mail.models import Mail


@admin.register(Mail)
class MailAdmin(ReadOnlyAdmin):
    """Without the text: its link would let staff into any account."""

    list_display = ["created_at", "recipient", "purpose", "sent_at", "next_try_at", "error"]
    list_filter = [("error", admin.EmptyFieldListFilter), "purpose"]
    search_fields = ["recipient", "=user__username"]
    fields = ["user", "recipient", "purpose", "created_at", "sent_at", "next_try_at"]
    fields += ["tries", "error"]

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        moderates = request.user.has_perm("moderation.moderate")
        return moderates or super().has_view_permission(request, obj)
