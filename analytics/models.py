"""Raw hits, the list of imported logs, and each day's results."""

from pathlib import Path
from typing import Any, Self
from urllib.parse import urlsplit

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import models
from django.db.models import Q
from django.http.request import split_domain_port
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from blogrec.core.fields import KeyField

JOB = "traffic"
# In place of a run's id, and later than any.
NO_RUN_YET = 2**62


def logs_folder() -> Path:
    return settings.HOME / "traffic-logs"


class Site(models.Model):
    """Another site that may embed the tracker."""

    host = models.CharField(
        _("host name"), max_length=253, unique=True, help_text=_("For example, docs.example.org.")
    )

    class Meta:
        verbose_name = _("tracked site")
        verbose_name_plural = _("tracked sites")

    def __str__(self) -> str:
        return self.host

    def clean(self) -> None:
        """Keep a pasted address's host, as browsers spell it."""
        try:
            place = urlsplit(self.host if "//" in self.host else f"//{self.host}").netloc
            host = split_domain_port(place.encode("idna").decode())[0]
        except ValueError:
            host = ""
        if self.host and not host:
            raise ValidationError({"host": _("This is not a host name.")})
        self.host = host


class MarkedBot(models.Model):
    """A user agent that staff say is a bot's, though it doesn't say so itself."""

    agent = models.TextField(_("user agent"))
    key = models.BigIntegerField(unique=True, editable=False)

    class Meta:
        verbose_name = _("marked bot")
        verbose_name_plural = _("marked bots")
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.agent


class Countable(models.Model):
    # A run marks its input, so a row that commits late is simply left for the next one.
    # The mark means "counted" only once that run, or a later one, is live.
    counted_by = models.BigIntegerField(default=NO_RUN_YET, db_index=True, editable=False)

    class Meta:
        abstract = True


class Hit(Countable):
    """A page view that the tracker sent. Addresses on this site are stored as paths."""

    time = models.DateTimeField(_("time"), default=timezone.now, db_index=True)
    url = models.TextField(_("page"))
    title = models.CharField(_("title"), max_length=300, blank=True)
    referrer = models.TextField(_("referrer"), blank=True)
    visitor = KeyField(_("visitor"), max_length=64)
    session = KeyField(_("session"), max_length=64, db_index=True)
    page_count = models.PositiveIntegerField(_("page of the session"), default=1)
    address = models.CharField(_("address"), max_length=45)
    address_key = models.BigIntegerField(db_index=True, editable=False)
    agent = models.TextField(_("user agent"), blank=True)
    is_bot = models.BooleanField(_("bot"), default=False)
    language = models.CharField(_("language"), max_length=35, blank=True)
    screen = models.CharField(_("screen"), max_length=11, blank=True)
    color_depth = models.CharField(_("color depth"), max_length=10, blank=True)
    charset = models.CharField(_("character set"), max_length=20, blank=True)
    java = models.BooleanField(_("Java enabled"), default=False)
    cookies = models.BooleanField(_("cookies enabled"), default=False)
    country = models.CharField(_("country"), max_length=2, blank=True, default="")
    region = models.CharField(_("region"), max_length=100, blank=True, default="")
    is_missing = models.BooleanField(_("page not found"), default=False)
    # The tracker's name for this view, under which it later says how much was read.
    view = KeyField(max_length=20, default="", editable=False)
    seconds = models.PositiveSmallIntegerField(_("seconds on the page"), null=True, blank=True)
    scroll = models.PositiveSmallIntegerField(_("percent scrolled"), null=True, blank=True)
    # The sum of the visit's goals. It is on the first view, which doesn't tell when or where.
    goals = models.PositiveSmallIntegerField(default=0, editable=False)

    class Meta:
        verbose_name = _("hit")
        verbose_name_plural = _("hits")
        indexes = [models.Index(fields=["visitor", "time"])]

    def __str__(self) -> str:
        return self.url


class DayChanges(models.Model):
    """How often a day's hits were added to after they were stored, which outdates its file."""

    date = models.DateField(_("date"), unique=True)
    count = models.BigIntegerField(_("later reports"), default=0)

    class Meta:
        verbose_name = _("day's later reports")
        verbose_name_plural = _("days' later reports")

    def __str__(self) -> str:
        return self.date.isoformat()


class LogImport(models.Model):
    name = models.CharField(_("file"), max_length=255)
    imported_at = models.DateTimeField(_("imported at"), default=timezone.now)
    added = models.BigIntegerField(_("hits added"), default=0)
    repeated = models.BigIntegerField(_("lines seen before"), default=0)
    bad = models.BigIntegerField(_("bad lines"), default=0)
    # The fingerprint of its first hit, by which the same log is known once it has grown.
    opening = models.BigIntegerField(db_index=True, editable=False)

    class Meta:
        verbose_name = _("imported log")
        verbose_name_plural = _("imported logs")

    def __str__(self) -> str:
        return self.name


class Shard(Countable):
    """A file of imported hits. Their fingerprints, in a second file, outlive retention."""

    log = models.ForeignKey(LogImport, models.PROTECT, verbose_name=_("imported log"))
    name = models.CharField(_("file"), max_length=40, unique=True)
    hits = models.IntegerField(_("hits kept"))
    first_time = models.BigIntegerField(editable=False)
    last_time = models.BigIntegerField(editable=False)
    # The earliest hit that retention has left.
    kept_from = models.BigIntegerField(editable=False)
    # Whether any of its lines is a tracker log's.
    is_tracked = models.BooleanField(default=False, editable=False)
    # Whether, within its span, the tracker and an access log saw the same views.
    overlaps = models.BooleanField(default=False, editable=False)

    class Meta:
        verbose_name = _("shard")
        verbose_name_plural = _("shards")

    def __str__(self) -> str:
        return self.name

    @property
    def path(self) -> Path:
        return logs_folder() / f"{self.name}.parquet"

    @property
    def fingerprints_path(self) -> Path:
        return logs_folder() / f"{self.name}.npy"


class ResultQuerySet(models.QuerySet[Any]):
    def counted(self, run_id: int) -> Self:
        """Each day as that run left it."""
        return self.filter(is_provisional=False, run_id__lte=run_id, replaced_by__gt=run_id)

    def served(self, run_id: int) -> Self:
        """The same, with the hits that have come since."""
        provisional = Q(is_provisional=True, run_id=run_id)
        fresher = self.model.objects.filter(provisional).values("date")
        counted = Q(is_provisional=False, run_id__lte=run_id, replaced_by__gt=run_id)
        return self.filter(provisional | counted & ~Q(date__in=fresher)).order_by("date")


class DayResult(models.Model):
    """A run writes only the days that changed, and marks the rows that they replace."""

    date = models.DateField(_("date"))
    run_id = models.BigIntegerField(_("run"), db_index=True)
    replaced_by = models.BigIntegerField(default=NO_RUN_YET, db_index=True, editable=False)
    # Written by the 5-second task on top of run `run_id`, and void once another run is live.
    is_provisional = models.BooleanField(_("provisional"), default=False)

    objects = ResultQuerySet.as_manager()

    class Meta:
        abstract = True
        constraints = [
            models.UniqueConstraint(
                fields=["date", "run_id", "is_provisional"], name="one_%(class)s_a_run"
            )
        ]

    def __str__(self) -> str:
        return self.date.isoformat()


class Day(DayResult):
    pv = models.BigIntegerField(_("page views"), default=0)
    uv = models.BigIntegerField(_("visitors"), default=0)
    vv = models.BigIntegerField(_("sessions"), default=0)
    new_ips = models.BigIntegerField(_("new IPs"), default=0)
    new_visitors = models.BigIntegerField(_("new visitors"), default=0)
    hits = models.BigIntegerField(_("hits"), default=0)
    bot_hits = models.BigIntegerField(_("bot hits"), default=0)
    # Metric -> a count for each hour since the day began.
    hours = models.JSONField(_("by hour"), default=dict)

    class Meta(DayResult.Meta):
        verbose_name = _("daily figures")
        verbose_name_plural = _("daily figures")


class DayTally(DayResult):
    """A packed hadoop.kernels.tally.Tally, which stands in for the day's raw hits."""

    sums = models.JSONField(editable=False)
    sessions = models.BigIntegerField(_("sessions"))
    counts = models.BinaryField()
    visits = models.BinaryField()

    class Meta(DayResult.Meta):
        verbose_name = _("day's tally")
        verbose_name_plural = _("days' tallies")


class Rollup(models.Model):
    """The tally of some old hits from one source, which a recount reads in their place.

    The day's own tally can't serve for that, since it may hold a log that is taken back.
    """

    date = models.DateField(_("date"), db_index=True)
    # None for the tracker's.
    log = models.ForeignKey(LogImport, models.CASCADE, null=True, verbose_name=_("imported log"))
    sums = models.JSONField(editable=False)
    counts = models.BinaryField()
    visits = models.BinaryField()

    class Meta:
        verbose_name = _("rolled-up hits")
        verbose_name_plural = _("rolled-up hits")

    def __str__(self) -> str:
        return self.date.isoformat()


class Progress(models.Model):
    """One row: how far the 5-second task and retention have come, and the site's defaults."""

    refreshed_run = models.BigIntegerField(_("run"), default=0)
    refreshed_hits = models.BigIntegerField(_("hits since that run"), default=0)
    dropped_before = models.DateField(_("raw hits dropped before"), null=True)
    # Set by the upgrade of a site that had addresses and raw hits kept unless it said otherwise.
    keeps_by_default = models.BooleanField(default=False, editable=False)

    class Meta:
        verbose_name = _("progress")
        verbose_name_plural = _("progress")

    def __str__(self) -> str:
        return str(self._meta.verbose_name)

    @classmethod
    def get(cls) -> "Progress":
        return cls.objects.get_or_create(pk=1)[0]


def keeps_by_default() -> bool:
    return Progress.objects.filter(keeps_by_default=True).exists()
