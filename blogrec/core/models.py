"""What the pipeline records about jobs and their runs."""

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


class Run(models.Model):
    class State(models.TextChoices):
        RUNNING = "running", _("Running")
        SUCCEEDED = "succeeded", _("Succeeded")
        SKIPPED = "skipped", _("Skipped: nothing changed")
        FAILED = "failed", _("Failed")

    class Step(models.TextChoices):
        EXPORT = "export", _("Export")
        RUN = "run", _("Run")
        LOAD = "load", _("Load")
        SWITCH = "switch", _("Switch")

    job = models.CharField(_("job"), max_length=50, db_index=True)
    state = models.CharField(_("state"), max_length=10, choices=State, default=State.RUNNING)
    step = models.CharField(_("last step"), max_length=10, choices=Step, default=Step.EXPORT)
    runner = models.CharField(_("runner"), max_length=10)
    started_at = models.DateTimeField(_("started at"), default=timezone.now)
    finished_at = models.DateTimeField(_("finished at"), null=True, blank=True)
    step_seconds = models.JSONField(_("seconds per step"), default=dict, blank=True)
    records_in = models.BigIntegerField(_("records in"), default=0)
    records_out = models.BigIntegerField(_("records out"), default=0)
    # What the job needs to know about its results when it serves them.
    details = models.JSONField(_("details"), default=dict, blank=True)
    counters = models.JSONField(_("counters"), default=dict, blank=True)
    applications = models.JSONField(_("YARN applications"), default=list, blank=True)
    error = models.TextField(_("error"), blank=True)
    log = models.TextField(_("log"), blank=True)
    input_digest = models.CharField(max_length=64, blank=True, editable=False)
    # Host, process id and its start time: enough to tell that the runner has died.
    process = models.JSONField(_("process"), default=dict, blank=True)

    # Not stored. Tells the job's export to reuse nothing from earlier runs.
    forced = False
    # Not stored. The worker started it, so nobody is waiting at a terminal.
    in_background = False
    # Not stored. See Plan.records_left.
    records_left = 0

    class Meta:
        verbose_name = _("run")
        verbose_name_plural = _("runs")
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"{self.job} #{self.pk}"


class JobState(models.Model):
    name = models.CharField(_("name"), max_length=50, primary_key=True)
    live_run = models.OneToOneField(
        Run, models.PROTECT, related_name="+", null=True, verbose_name=_("serving results of")
    )
    lease_holder = models.OneToOneField(Run, models.PROTECT, related_name="+", null=True)
    lease_until = models.DateTimeField(null=True)
    # "Run now" waits here for the 5-second task, so it outlives a broker outage.
    requested = models.BooleanField(_("run requested"), default=False)
    # Set by code that finds the live results unusable; the next run rebuilds and clears it.
    problem = models.TextField(_("problem"), blank=True)

    class Meta:
        verbose_name = _("job")
        verbose_name_plural = _("jobs")
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name
