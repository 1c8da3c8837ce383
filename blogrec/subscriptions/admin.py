from django.contrib import admin

from blogrec.core.admin_base import ReadOnlyAdmin
from blogrec.subscriptions.models import Erased, Letter, MailChoice, Subscriber, SubscriptionRequest


@admin.register(Subscriber)
class SubscriberAdmin(ReadOnlyAdmin):
    list_display = ["email", "source", "created_at", "next_digest_at", "left_at", "error"]
    search_fields = ["email"]


@admin.register(SubscriptionRequest)
class SubscriptionRequestAdmin(ReadOnlyAdmin):
    """Without the token, with which staff could confirm in someone's place."""

    list_display = ["email", "created_at"]
    fields = ["email", "language", "created_at"]


@admin.register(MailChoice)
class MailChoiceAdmin(ReadOnlyAdmin):
    list_display = ["user", "kind"]


@admin.register(Letter)
class LetterAdmin(ReadOnlyAdmin):
    list_display = ["sent_at", "kind", "subscriber", "user", "clicked_at"]
    fields = ["sent_at", "kind", "subscriber", "user", "clicked_at"]
    list_select_related = ["subscriber", "user"]
    list_filter = ["kind"]


admin.site.register(Erased, ReadOnlyAdmin)
