from pathlib import Path

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

JOB = "phone-share"
LONGEST_NAME = 100


def logs_folder() -> Path:
    return settings.HOME / "phone-logs"


class PhoneLog(models.Model):
    """One import that added records. They are in files, not in the database."""

    name = models.CharField(_("file"), max_length=255)
    imported_at = models.DateTimeField(_("imported at"), default=timezone.now)
    added = models.BigIntegerField(_("records added"), default=0)
    repeated = models.BigIntegerField(_("lines seen before"), default=0)
    bad = models.BigIntegerField(_("bad lines"), default=0)
    shards = models.JSONField(_("shards"), default=list)

    class Meta:
        verbose_name = _("phone log")
        verbose_name_plural = _("phone logs")

    def __str__(self) -> str:
        return self.name


def shard_paths() -> list[Path]:
    lists = PhoneLog.objects.order_by("pk").values_list("shards", flat=True)
    return [logs_folder() / name for names in lists for name in names]


class Dimension(models.TextChoices):
    OS = "os", _("Operating system")
    MODEL = "model", _("Model")
    CARRIER = "carrier", _("Carrier")


class PhoneShare(models.Model):
    run_id = models.BigIntegerField(_("run"), db_index=True)
    year = models.PositiveSmallIntegerField(_("year"))
    dimension = models.CharField(_("dimension"), max_length=10, choices=Dimension)
    value = models.CharField(_("value"), max_length=LONGEST_NAME)
    count = models.BigIntegerField(_("records"))
    share = models.FloatField(_("share"))

    class Meta:
        verbose_name = _("phone share")
        verbose_name_plural = _("phone shares")

    def __str__(self) -> str:
        return f"{self.year}: {self.value}"
