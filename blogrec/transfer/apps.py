from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class TransferConfig(AppConfig):
    name = "blogrec.transfer"
    verbose_name = _("Moving in and out")

    def ready(self) -> None:
        from blogrec.blog.relabeling import relabeling
        from blogrec.transfer.receivers import keep_unedited

        relabeling.connect(keep_unedited)
