from collections.abc import Collection

from django.conf import settings

from blogrec.core.models import Run
from blogrec.core.registry import Job, Plan, Workspace, register
from blogrec.meaning.models import JOB_NAME


@register
class Meaning(Job):
    name = JOB_NAME
    interval = settings.MEANING_INTERVAL

    # The steps are imported late, as every process registers jobs and few run them.

    def export(self, run: Run, workspace: Workspace, algorithm: str | None) -> Plan:
        from blogrec.meaning.slices import plan_slice

        return plan_slice(run, workspace)

    def load(self, run: Run, workspace: Workspace) -> int:
        from blogrec.meaning.slices import load_slice

        return load_slice(run, workspace)

    def discard(self, keep: Collection[int]) -> None:
        """Vectors belong to no run: a post's stay until they are replaced."""

    def refresh(self) -> None:
        from blogrec.meaning.fresh import refresh

        refresh()
