from django.contrib import admin

from blogrec.core.admin_base import ReadOnlyAdmin
from blogrec.news.models import Announcement


@admin.register(Announcement)
class AnnouncementAdmin(ReadOnlyAdmin):
    list_display = ["post", "revision"]
    list_select_related = ["post"]
    deferred = ["post__body", "post__html", "post__toc"]
