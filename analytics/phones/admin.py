from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from analytics.phones.models import PhoneLog, PhoneShare
from analytics.phones.queries import served_shares
from blogrec.core.admin_base import ReadOnlyAdmin, TakingBackAdmin


@admin.register(PhoneLog)
class PhoneLogAdmin(TakingBackAdmin):
    list_display = ["name", "imported_at", "added", "repeated", "bad"]
    list_filter = ["imported_at"]
    search_fields = ["name"]

    def delete_model(self, request: HttpRequest, obj: PhoneLog) -> None:
        # It brings numpy, which pages do without.
        from analytics.phones.undoing import take_back

        take_back(obj)


@admin.register(PhoneShare)
class PhoneShareAdmin(ReadOnlyAdmin):
    list_display = ["year", "dimension", "value", "count", "share"]
    list_filter = ["year", "dimension"]
    search_fields = ["value"]
    ordering = ["-year", "dimension", "-count"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return served_shares().order_by(*self.ordering)
