from django.apps import AppConfig
from django.utils.module_loading import autodiscover_modules
from django.utils.translation import gettext_lazy as _


class CoreConfig(AppConfig):
    name = "blogrec.core"
    verbose_name = _("Jobs")

    def ready(self) -> None:
        autodiscover_modules("jobs")
