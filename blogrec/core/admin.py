"""Jobs and their runs."""

from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import OuterRef, QuerySet, Subquery
from django.http import HttpRequest, HttpResponse, HttpResponseNotAllowed
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html, format_html_join
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from blogrec.core.actions import request_run
from blogrec.core.admin_base import ReadOnlyAdmin
from blogrec.core.models import JobState, Run
from blogrec.core.queries import job_states

admin.site.site_header = admin.site.site_title = _("blogrec admin")

_RUN_NOW_PERMISSION = "core.change_jobstate"
_NOTHING = "-"


def _badge(state: str) -> str:
    return format_html('<span class="run-state {}">{}</span>', state, Run.State(state).label)


def _flatten(value: Any, names: tuple[str, ...] = ()) -> list[tuple[str, Any]]:
    if isinstance(value, list):
        value = dict(enumerate(value, 1))
    if not isinstance(value, dict):
        return [(" / ".join(names), value)]
    return [row for name, part in value.items() for row in _flatten(part, (*names, str(name)))]


def _table(nested: Any) -> str:
    rows = format_html_join("", "<tr><td>{}</td><td>{}</td></tr>", _flatten(nested))
    return format_html('<table class="run-facts">{}</table>', rows) if rows else _NOTHING


@admin.register(JobState)
class JobAdmin(ReadOnlyAdmin):
    ordering = ["name"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[JobState]:
        runs = Run.objects.filter(job=OuterRef("name")).order_by("-pk")
        last = {
            f"last_{name}": Subquery(runs.values(name)[:1]) for name in ("id", "state", "error")
        }
        return job_states().annotate(**last)

    def get_list_display(self, request: HttpRequest) -> Any:
        button = ["run_now"] if request.user.has_perm(_RUN_NOW_PERMISSION) else []
        return ["name", "last_run", *button, "live_run", "trouble", "history"]

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        return self.get_list_display(request)

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.run_view)
        return [path("<name>/run/", view, name="core_jobstate_run"), *super().get_urls()]

    def run_view(self, request: HttpRequest, name: str) -> HttpResponse:
        if request.method != "POST":
            return HttpResponseNotAllowed(["POST"])
        if not request.user.has_perm(_RUN_NOW_PERMISSION):
            raise PermissionDenied
        request_run(get_object_or_404(job_states(), name=name).name)
        self.message_user(request, _("The worker will start %s as soon as it is free.") % name)
        return redirect("admin:core_jobstate_changelist")

    @admin.display(description=_("last run"))
    def last_run(self, job: Any) -> str:
        if job.last_id is None:
            return _NOTHING
        url = reverse("admin:core_run_change", args=[job.last_id])
        return format_html('<a href="{}">{}</a>', url, _badge(job.last_state))

    @admin.display(description=_("problem"))
    def trouble(self, job: Any) -> str:
        problems = [(text,) for text in (job.problem, job.last_error) if text]
        return format_html_join("", '<div class="run-error">{}</div>', problems) or _NOTHING

    @admin.display(description=_("runs"))
    def history(self, job: JobState) -> str:
        url = reverse("admin:core_run_changelist", query={"job": job.name})
        return format_html('<a href="{}">{}</a>', url, _("All runs"))

    @admin.display(description=_("next run"))
    def run_now(self, job: JobState) -> str:
        if job.requested:
            return str(_("Waiting for the worker"))
        # Submits the page's own form, which holds the CSRF token.
        url = reverse("admin:core_jobstate_run", args=[job.name])
        return format_html('<button class="button" formaction="{}">{}</button>', url, _("Run now"))


@admin.register(Run)
class RunAdmin(ReadOnlyAdmin):
    list_display = [
        *["title", "outcome", "started_at", "step_times", "records_in", "records_out"],
        "short_error",
    ]
    list_filter = ["job", "state"]
    deferred = ["log", "counters", "details"]
    fields = [
        *["job", "outcome", "step", "error", "runner", "started_at", "finished_at", "step_times"],
        *["records_in", "records_out", "application_ids", "counter_table", "detail_table"],
        "log_text",
    ]

    @admin.display(description=_("run"), ordering="pk")
    def title(self, run: Run) -> str:
        return str(run)

    @admin.display(description=_("state"), ordering="state")
    def outcome(self, run: Run) -> str:
        return _badge(run.state)

    @admin.display(description=_("seconds per step"))
    def step_times(self, run: Run) -> str:
        # In the steps' order, which MySQL's JSON does not keep.
        steps = [step for step in Run.Step if step in run.step_seconds]
        return (
            " · ".join(f"{step.label}\xa0{run.step_seconds[step]:.2f}" for step in steps)
            or _NOTHING
        )

    @admin.display(description=_("error"))
    def short_error(self, run: Run) -> str:
        return Truncator(run.error).chars(120) or _NOTHING

    @admin.display(description=_("YARN applications"))
    def application_ids(self, run: Run) -> str:
        return _table(run.applications)

    @admin.display(description=_("counters"))
    def counter_table(self, run: Run) -> str:
        return _table(run.counters)

    @admin.display(description=_("details"))
    def detail_table(self, run: Run) -> str:
        return _table(run.details)

    @admin.display(description=_("log"))
    def log_text(self, run: Run) -> str:
        return format_html('<pre class="run-log">{}</pre>', run.log) if run.log else _NOTHING
