from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from analytics.phones.models import PhoneLog, PhoneShare
from analytics.phones.queries import served_shares
from blogrec.core.admin_base import ReadOnlyAdmin


@admin.register(PhoneLog)
class PhoneLogAdmin(ReadOnlyAdmin):
    list_display = ["name", "imported_at", "added", "repeated", "bad"]
    list_filter = ["imported_at"]
    search_fields = ["name"]


@admin.register(PhoneShare)
class PhoneShareAdmin(ReadOnlyAdmin):
    list_display = ["year", "dimension", "value", "count", "share"]
    list_filter = ["year", "dimension"]
    search_fields = ["value"]
    ordering = ["-year", "dimension", "-count"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return served_shares().order_by(*self.ordering)
