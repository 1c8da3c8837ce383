from django.apps import AppConfig
from django.db.models.signals import post_delete
from django.utils.translation import gettext_lazy as _

from blogrec.core.schedule import every_five_seconds, every_hour


class SubscriptionsConfig(AppConfig):
    name = "blogrec.subscriptions"
    verbose_name = _("Subscriptions")

    def ready(self) -> None:
        from blogrec.subscriptions import actions, sending

        every_five_seconds.connect(sending.send_soon)
        every_hour.connect(actions.forget_old_requests)
        post_delete.connect(actions.remember_erased, self.get_model("Subscriber"))
