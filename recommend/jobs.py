from collections.abc import Collection

from django.conf import settings

from blogrec.core.bulk import delete_in_batches
from blogrec.core.models import Run
from blogrec.core.registry import Job, Plan, Workspace, register
from recommend.models import NeighborList, UserList


@register
class Recommend(Job):
    name = "recommend"
    interval = settings.RECOMMEND_INTERVAL
    algorithms = ("item-cf",)

    # The steps are imported late, as every process registers jobs and few run them.

    def export(self, run: Run, workspace: Workspace, algorithm: str | None) -> Plan:
        from recommend.export import plan_item_cf

        return plan_item_cf(workspace)

    def load(self, run: Run, workspace: Workspace) -> int:
        from recommend.load import load_item_cf

        return load_item_cf(run, workspace)

    def discard(self, keep: Collection[int]) -> None:
        for model in (UserList, NeighborList):
            stored = set(model.objects.values_list("run_id", flat=True).distinct())
            for run_id in stored - set(keep):
                delete_in_batches(model.objects.filter(run_id=run_id))
