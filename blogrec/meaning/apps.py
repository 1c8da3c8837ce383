from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class MeaningConfig(AppConfig):
    name = "blogrec.meaning"
    verbose_name = _("Meaning")
