from typing import Any

from django.contrib import admin
from django.utils.translation import gettext_lazy as _

from blogrec.core.admin_base import ReadOnlyAdmin
from blogrec.notifications.models import Notification


@admin.register(Notification)
class NotificationAdmin(ReadOnlyAdmin):
    list_display: Any = ["recipient", "kind", "actor", "post", "created_at", "is_read"]
    fields = [*list_display]
    list_filter = ["kind", "is_read"]
    list_select_related = ["recipient", "actor", "post"]
    deferred = ["post__body", "post__html", "post__toc"]
    search_fields = ["=recipient__username"]
    search_help_text = _("A whole username.")
