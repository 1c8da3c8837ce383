from datetime import datetime
from typing import Any

from django.contrib import admin
from django.core.exceptions import ValidationError
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.utils import formats, timezone
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from analytics.addresses import searched_key
from analytics.logs import undoing
from analytics.models import (
    Day,
    DayChanges,
    DayTally,
    Hit,
    LogImport,
    MarkedBot,
    Progress,
    Rollup,
    Shard,
    Site,
)
from analytics.runs import live_run_id
from blogrec.core.admin_base import LargeTableAdmin, ReadOnlyAdmin, TakingBackAdmin
from hadoop.traffic_terms import METRICS


@admin.register(Site)
class SiteAdmin(LargeTableAdmin):
    search_fields = ["host"]


@admin.register(MarkedBot)
class MarkedBotAdmin(ReadOnlyAdmin):
    list_display = ["agent"]


@admin.register(Hit)
class HitAdmin(ReadOnlyAdmin):
    list_display = ["time", "page", "visitor", "session", "address", "is_bot"]
    list_filter = ["time", "is_bot"]
    search_fields = ["visitor"]
    search_help_text = _("A whole visitor id, session id or address.")

    @admin.display(description=_("page"))
    def page(self, hit: Hit) -> str:
        return Truncator(hit.url).chars(60)

    def get_search_results(self, request: HttpRequest, queryset: Any, search_term: str) -> Any:
        if text := search_term.strip():
            address = Q(address_key=key) if (key := searched_key(text)) is not None else Q()
            queryset = queryset.filter(Q(visitor=text) | Q(session=text) | address)
        return queryset, False


@admin.register(LogImport)
class LogImportAdmin(TakingBackAdmin):
    list_display = ["name", "imported_at", "added", "repeated", "bad"]
    list_filter = ["imported_at"]
    search_fields = ["name"]

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        *listed, protected = super().get_deleted_objects(objs, request)
        for log in objs:
            try:
                undoing.check_separable(log)
            except ValidationError as error:
                protected += error.messages
        return *listed, protected

    def delete_model(self, request: HttpRequest, obj: LogImport) -> None:
        undoing.take_back(obj)


@admin.register(Shard)
class ShardAdmin(ReadOnlyAdmin):
    list_display = ["name", "log", "hits", "last_hit"]
    list_select_related = ["log"]

    @admin.display(description=_("last hit"), ordering="last_time")
    def last_hit(self, shard: Shard) -> str:
        zone = timezone.get_default_timezone()
        return formats.localize(datetime.fromtimestamp(shard.last_time // 1000, zone))


class DayResultAdmin(ReadOnlyAdmin):
    """Lists only the rows being served."""

    ordering = ["-date"]
    list_filter = ["date"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        rows: Any = super().get_queryset(request)
        return rows.served(live_run_id()).order_by("-date")


@admin.register(Day)
class DayAdmin(DayResultAdmin):
    list_display = ["date", *METRICS, "is_provisional"]
    deferred = ["hours"]


@admin.register(DayTally)
class DayTallyAdmin(DayResultAdmin):
    list_display = ["date", "sessions", "run_id", "is_provisional"]
    deferred = ["sums", "counts", "visits"]


@admin.register(Rollup)
class RollupAdmin(ReadOnlyAdmin):
    list_display = ["date", "log"]
    list_select_related = ["log"]
    list_filter = ["date"]
    deferred = ["sums", "counts", "visits"]


@admin.register(DayChanges)
class DayChangesAdmin(ReadOnlyAdmin):
    list_display = ["date", "count"]


@admin.register(Progress)
class ProgressAdmin(ReadOnlyAdmin):
    list_display = ["refreshed_run", "refreshed_hits", "dropped_before"]
