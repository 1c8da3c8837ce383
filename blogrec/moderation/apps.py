from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class ModerationConfig(AppConfig):
    name = "blogrec.moderation"
    verbose_name = _("Moderation")

    def ready(self) -> None:
        from blogrec.comments.actions import erased
        from blogrec.moderation.actions import drop_reports_on_comments

        erased.connect(drop_reports_on_comments)
