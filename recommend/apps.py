from typing import Any

from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _

from blogrec.core.schedule import every_hour


class RecommendConfig(AppConfig):
    name = "recommend"
    verbose_name = _("Recommendations")

    def ready(self) -> None:
        every_hour.connect(_tidy)


def _tidy(**_signal: Any) -> None:
    # Imported late, as it brings scipy.
    from recommend import shown

    shown.forget_old()
