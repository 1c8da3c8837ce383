from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_in
from django.utils.translation import gettext_lazy as _

from blogrec.core.schedule import every_hour


class RecommendConfig(AppConfig):
    name = "recommend"
    verbose_name = _("Recommendations")

    def ready(self) -> None:
        from blogrec.blog.relabeling import relabeling
        from recommend import receivers
        from recommend.interests.removed import follow_merge

        every_hour.connect(receivers.tidy)
        user_logged_in.connect(receivers.keep_personalization_off)
        relabeling.connect(follow_merge)
