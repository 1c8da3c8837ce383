from collections.abc import Collection

from django.conf import settings

from blogrec.core.bulk import delete_in_batches, delete_other_runs
from blogrec.core.models import Run
from blogrec.core.queries import live_run
from blogrec.core.registry import Job, Plan, Workspace, register
from blogrec.meaning.models import JOB_NAME as MEANING_JOB
from recommend.models import NeighborList, UserList
from recommend.parts import JOB, PARTS_OF, parts_of


@register
class Recommend(Job):
    name = JOB
    interval = settings.RECOMMEND_INTERVAL
    algorithms = tuple(PARTS_OF)
    needs = (MEANING_JOB,)

    # The steps are imported late, as every process registers jobs and few run them.

    def export(self, run: Run, workspace: Workspace, algorithm: str | None) -> Plan:
        from recommend.planning import Planner

        return Planner(run, workspace).plan(algorithm or settings.RECOMMEND_ALGORITHM)

    def load(self, run: Run, workspace: Workspace) -> int:
        from recommend.load import load_parts

        return load_parts(run, workspace)

    def refresh(self) -> None:
        from recommend import fresh, latest

        latest.refresh()
        fresh.refresh()

    def runs_in_use(self, live: Run) -> set[int]:
        return {live.pk} | {part.run for part in parts_of(live).values()}

    def discard(self, keep: Collection[int]) -> None:
        """By part, as a run that is kept for one part may have had its others replaced."""
        parts = parts_of(live_run(JOB))
        wanted = {(part.run, name) for name, part in parts.items()}
        for run_id, method in set(NeighborList.objects.values_list("run_id", "method").distinct()):
            if (run_id, method) not in wanted:
                delete_in_batches(NeighborList.objects.filter(run_id=run_id, method=method))
        delete_other_runs(
            UserList.objects.all(), [run for run, name in wanted if name == "item-cf"]
        )
