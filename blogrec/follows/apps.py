from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class FollowsConfig(AppConfig):
    name = "blogrec.follows"
    verbose_name = _("Follows")
