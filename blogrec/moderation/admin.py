from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from blogrec.accounts.admin import UserAdmin
from blogrec.accounts.models import User, is_moderator
from blogrec.core.admin_base import ReadOnlyAdmin
from blogrec.mail.outbox import can_send_mail
from blogrec.moderation import actions, log
from blogrec.moderation.models import Action, Invitation, LogEntry, Report, case_url
from blogrec.webkit.guards import origin_of, signed_in_user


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


_LINKS_AT_ONCE = 20


admin.site.unregister(User)


@admin.register(User)
class ModeratedUserAdmin(UserAdmin):
    list_display = [*UserAdmin.list_display, "review"]
    actions = [*UserAdmin.actions, "issue_links"]

    def has_moderate_permission(self, request: HttpRequest) -> bool:
        return is_moderator(request.user)

    @admin.display(description=_("Moderation"))
    def review(self, user: User) -> str:
        return format_html('<a href="{}">{}</a>', case_url(user), _("Review"))

    @admin.action(description=_("Invite to set a password"), permissions=["moderate"])
    def issue_links(self, request: HttpRequest, users: QuerySet[User]) -> None:
        # Each mail is sent while the request waits.
        if users.count() > _LINKS_AT_ONCE:
            messages.error(request, _("Select up to %d users at once.") % _LINKS_AT_ONCE)
            return
        for user in users:
            mail = can_send_mail() and bool(user.email)
            try:
                link = actions.issue_password_link(
                    signed_in_user(request), user, origin_of(request), mail=mail
                )
            except ValidationError as error:
                messages.error(request, f"{user}: {' '.join(error.messages)}")
                continue
            if link.mail_error:
                messages.warning(request, f"{user}: {link.mail_error}")
            outcome = _("Sent to %s.") % link.sent_to if link.sent_to else link.url
            messages.success(request, f"{user}: {outcome}")

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        if change and "is_active" in form.changed_data:
            action = Action.REINSTATE if obj.is_active else Action.SUSPEND
            log.record(signed_in_user(request), action, account=obj)

    def log_deletions(self, request: HttpRequest, queryset: Any) -> Any:
        for user in queryset:
            log.record(signed_in_user(request), Action.REMOVE_ACCOUNT, account=user)
        return super().log_deletions(request, queryset)
