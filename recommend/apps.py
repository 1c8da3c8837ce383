from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _

from blogrec.core.schedule import every_hour


class RecommendConfig(AppConfig):
    name = "recommend"
    verbose_name = _("Recommendations")

    def ready(self) -> None:
        from blogrec.behavior.actions import guest_signing_in
        from blogrec.blog.relabeling import relabeling
        from recommend import receivers
        from recommend.interests.removed import follow_merge

        every_hour.connect(receivers.tidy)
        guest_signing_in.connect(receivers.hand_over)
        relabeling.connect(follow_merge)
