from django.apps import AppConfig
from django.conf import settings
from django.contrib.auth.signals import user_logged_in
from django.db.models.signals import pre_delete
from django.utils.translation import gettext_lazy as _


class BehaviorConfig(AppConfig):
    name = "blogrec.behavior"
    verbose_name = _("Reader activity")

    def ready(self) -> None:
        from blogrec.accounts.actions import leaving
        from blogrec.behavior import pending_favorite, receivers

        leaving.connect(receivers.withdraw_events)
        # Signals, because the admin site also signs users in and deletes them.
        user_logged_in.connect(receivers.adopt_guest_events)
        user_logged_in.connect(pending_favorite.grant)
        pre_delete.connect(receivers.withdraw_events, sender=settings.AUTH_USER_MODEL)
