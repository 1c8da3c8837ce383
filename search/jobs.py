from collections.abc import Collection

from django.conf import settings

from blogrec.core.bulk import batches
from blogrec.core.models import Run
from blogrec.core.registry import Job, Plan, Workspace, register
from blogrec.meaning.models import JOB_NAME as MEANING_JOB
from search.actions import forget_old_queries
from search.models import JOB_NAME, NO_RUN, ChangedPost, Index, IndexRow

_ROWS_DELETED_AT_ONCE = 500


@register
class SearchIndex(Job):
    name = JOB_NAME
    interval = settings.SEARCH_INTERVAL
    needs = [MEANING_JOB]

    # The steps are imported late, as every process registers jobs and few run them.

    def export(self, run: Run, workspace: Workspace, algorithm: str | None) -> Plan:
        from search.export import plan_index
        from search.upkeep import index_kept_current

        if not run.forced and (index := index_kept_current()):
            return Plan([], index.post_count, keeps_live_run=True)
        return plan_index(workspace)

    def load(self, run: Run, workspace: Workspace) -> int:
        from search.load import load_index

        return load_index(run, workspace)

    def discard(self, keep: Collection[int]) -> None:
        # Until a run has gone live, the delta alone serves.
        has_index = Index.objects.filter(run__in=keep).exists()
        kept = {*keep} if has_index else {*keep, NO_RUN}
        Index.objects.exclude(run__in=kept).delete()
        for model in (IndexRow, ChangedPost):
            unused = list(model.objects.exclude(run_id__in=kept).values_list("pk", flat=True))
            for ids in batches(unused, _ROWS_DELETED_AT_ONCE):
                model.objects.filter(pk__in=ids).delete()
        forget_old_queries()

    def refresh(self) -> None:
        from search.delta import refresh

        refresh()
