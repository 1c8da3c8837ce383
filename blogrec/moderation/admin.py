from django.contrib import admin
from django.http import HttpRequest

from blogrec.core.admin_base import ReadOnlyAdmin
from blogrec.moderation.models import Invitation, LogEntry, Report


@admin.register(Report)
class ReportAdmin(ReadOnlyAdmin):
    list_display = ["reason", "title", "reporter", "created_at"]
    list_select_related = ["reporter"]
    # Not the post itself, which may be a draft by now.
    fields = ["reason", "title", "reporter", "created_at", "note", "text"]
    list_filter = ["reason", "created_at"]
    search_fields = ["note", "=reporter__username", "=account__username"]
    deferred = ["text"]


@admin.register(LogEntry)
class LogEntryAdmin(ReadOnlyAdmin):
    list_display = ["created_at", "moderator_name", "action", "account_name", "subject", "reason"]
    list_filter = ["action", "created_at"]
    search_fields = ["=moderator_name", "=account_name", "subject", "reason"]

    def has_delete_permission(self, request: HttpRequest, obj: LogEntry | None = None) -> bool:
        return False


@admin.register(Invitation)
class InvitationAdmin(ReadOnlyAdmin):
    list_display = ["__str__", "created_by", "expires_at", "used_by", "used_at"]
    list_select_related = ["created_by", "used_by"]
    search_fields = ["note", "=created_by__username", "=used_by__username"]
    view_on_site = False
