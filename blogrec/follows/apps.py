from django.apps import AppConfig
from django.utils.translation import pgettext_lazy


class FollowsConfig(AppConfig):
    name = "blogrec.follows"
    verbose_name = pgettext_lazy("admin site", "Follows")

    def ready(self) -> None:
        from blogrec.blog.relabeling import relabeling
        from blogrec.follows.receivers import move_follows

        relabeling.connect(move_follows)
