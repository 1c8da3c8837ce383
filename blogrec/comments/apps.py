from django.apps import AppConfig
from django.conf import settings
from django.db.models.signals import post_save, pre_delete
from django.utils.translation import gettext_lazy as _


class CommentsConfig(AppConfig):
    name = "blogrec.comments"
    verbose_name = _("Comments")

    def ready(self) -> None:
        from blogrec.accounts.actions import leaving
        from blogrec.comments import receivers

        leaving.connect(receivers.erase_writing)
        # Signals, because the admin site also changes and deletes users.
        pre_delete.connect(receivers.erase_comments, sender=settings.AUTH_USER_MODEL)
        post_save.connect(receivers.recount_on_suspension, sender=settings.AUTH_USER_MODEL)
