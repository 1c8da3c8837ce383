from django.contrib import admin

from blogrec.core.admin_base import LargeTableAdmin, ReadOnlyAdmin
from search.models import ChangedPost, DictionaryWord, Index, IndexRow, QueryCount, SynonymGroup


@admin.register(DictionaryWord)
class DictionaryWordAdmin(LargeTableAdmin):
    search_fields = ["text"]


@admin.register(SynonymGroup)
class SynonymGroupAdmin(LargeTableAdmin):
    search_fields = ["words"]


@admin.register(QueryCount)
class QueryCountAdmin(ReadOnlyAdmin):
    list_display = ["text", "day", "searches", "misses"]
    search_fields = ["text"]


@admin.register(Index)
class IndexAdmin(ReadOnlyAdmin):
    list_display = ["run", "post_count", "analyzer"]
    deferred = ["dictionary", "stamps"]


@admin.register(IndexRow)
class IndexRowAdmin(ReadOnlyAdmin):
    list_display = ["name", "run_id"]
    deferred = ["data"]


@admin.register(ChangedPost)
class ChangedPostAdmin(ReadOnlyAdmin):
    list_display = ["post_id", "run_id"]
    deferred = ["keys", "counts", "spellings"]
