"""Moderation from the admin site's list of users, so that it reaches the log too."""

from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from blogrec.accounts.admin import UserAdmin
from blogrec.accounts.models import User, is_moderator
from blogrec.mail.outbox import can_send_mail
from blogrec.moderation import actions, log
from blogrec.moderation.models import Action
from blogrec.web.community.addresses import case_url, origin_of
from blogrec.web.views.guards import signed_in_user

_LINKS_AT_ONCE = 20

admin.site.unregister(User)


@admin.register(User)
class ModeratedUserAdmin(UserAdmin):
    list_display = [*UserAdmin.list_display, "review"]
    actions = ["issue_links"]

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
