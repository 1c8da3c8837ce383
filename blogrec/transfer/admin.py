from django.contrib import admin

from blogrec.core.admin_base import LargeTableAdmin, ReadOnlyAdmin
from blogrec.transfer.models import ImportedPost, Redirect

_LONG_COLUMNS = ["post__body", "post__html", "post__toc"]


@admin.register(Redirect)
class RedirectAdmin(LargeTableAdmin):
    list_display = ["path", "post"]
    list_select_related = ["post"]
    deferred = _LONG_COLUMNS
    search_fields = ["path"]
    autocomplete_fields = ["post"]


@admin.register(ImportedPost)
class ImportedPostAdmin(ReadOnlyAdmin):
    list_display = ["post", "status"]
    list_select_related = ["post"]
    deferred = _LONG_COLUMNS
