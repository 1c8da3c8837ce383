from django.contrib import admin

from blogrec.core.admin_base import ReadOnlyAdmin
from blogrec.webhooks.models import Announced, Delivery, Webhook


@admin.register(Webhook)
class WebhookAdmin(ReadOnlyAdmin):
    list_display = ["url", "note", "is_active"]


@admin.register(Delivery)
class DeliveryAdmin(ReadOnlyAdmin):
    list_display = ["created_at", "webhook", "event", "state", "answer"]
    list_filter = ["state", "event"]


@admin.register(Announced)
class AnnouncedAdmin(ReadOnlyAdmin):
    list_display = ["kind", "subject", "revision"]
