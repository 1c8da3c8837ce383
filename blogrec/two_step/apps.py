from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class TwoStepConfig(AppConfig):
    name = "blogrec.two_step"
    verbose_name = _("Two-step sign-in")
