from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _

from blogrec.core.schedule import every_five_seconds, every_hour


class AnalyticsConfig(AppConfig):
    name = "analytics"
    verbose_name = _("Traffic")

    def ready(self) -> None:
        from analytics import day_files

        every_five_seconds.connect(day_files.prepare_soon)
        every_hour.connect(day_files.tidy)
