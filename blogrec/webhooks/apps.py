from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _

from blogrec.core.schedule import every_five_seconds, every_hour


class WebhooksConfig(AppConfig):
    name = "blogrec.webhooks"
    verbose_name = _("Webhooks")

    def ready(self) -> None:
        from blogrec.webhooks import noticing, sending

        every_five_seconds.connect(noticing.queue_news)
        every_five_seconds.connect(sending.send_soon)
        every_hour.connect(sending.forget_old)
