from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _

from blogrec.core.schedule import every_five_seconds


class NewsConfig(AppConfig):
    name = "blogrec.news"
    verbose_name = _("News of posts")

    def ready(self) -> None:
        from blogrec.news import announcing

        every_five_seconds.connect(announcing.announce_posts)
