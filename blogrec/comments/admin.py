from django.contrib import admin

from blogrec.comments.models import Comment
from blogrec.core.admin_base import ReadOnlyAdmin


@admin.register(Comment)
class CommentAdmin(ReadOnlyAdmin):
    list_display = ["__str__", "author", "post", "status", "created_at"]
    list_select_related = ["author", "post"]
