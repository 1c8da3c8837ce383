from django.apps import AppConfig
from django.utils.translation import pgettext_lazy


class FollowsConfig(AppConfig):
    name = "blogrec.follows"
    verbose_name = pgettext_lazy("admin site", "Follows")
