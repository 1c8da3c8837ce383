"""The `traffic` job. Its steps import numpy and polars only once they run."""

from collections.abc import Collection

from django.conf import settings

from analytics import live
from analytics.models import JOB, NO_RUN_YET, Day, DayTally
from analytics.runs import live_run_id
from blogrec.behavior.guest_totals import roll_up_old_guests
from blogrec.core.models import Run
from blogrec.core.registry import Job, Plan, Workspace, register


@register
class Traffic(Job):
    name = JOB
    interval = settings.TRAFFIC_INTERVAL

    def export(self, run: Run, workspace: Workspace, algorithm: str | None) -> Plan:
        from analytics.export import export

        roll_up_old_guests()
        return export(run, workspace)

    def load(self, run: Run, workspace: Workspace) -> int:
        from analytics.load import load

        return load(run, workspace)

    def discard(self, keep: Collection[int]) -> None:
        """Days outlive the runs that wrote them: only replaced and unfinished ones go."""
        live_id, current = live_run_id(), max(keep)
        for model in (Day, DayTally):
            rows = model.objects
            rows.filter(run_id__gt=live_id, run_id__lt=current).delete()
            rows.filter(replaced_by__gt=live_id, replaced_by__lt=current).update(
                replaced_by=NO_RUN_YET
            )
            rows.filter(replaced_by__lte=live_id).delete()
            rows.filter(is_provisional=True, run_id__lt=live_id).delete()

    def runs_in_use(self, live: Run) -> set[int]:
        return {live.pk, *live.details["segments"]}

    def refresh(self) -> None:
        live.refresh()
