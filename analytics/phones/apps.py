from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class PhonesConfig(AppConfig):
    name = "analytics.phones"
    label = "phones"
    verbose_name = _("Phone market")
