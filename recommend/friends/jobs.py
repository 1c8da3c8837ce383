from collections.abc import Collection

from django.conf import settings

from blogrec.core.bulk import delete_other_runs, insert_in_short_transactions
from blogrec.core.models import Run
from blogrec.core.progress import progress
from blogrec.core.registry import Job, Plan, Workspace, register
from hadoop.parts import read_parts
from recommend.friends.models import PeopleList


@register
class Friends(Job):
    name = "friends"
    interval = settings.FRIENDS_INTERVAL

    def export(self, run: Run, workspace: Workspace, algorithm: str | None) -> Plan:
        # Imported late, as every process registers jobs and few run them.
        from recommend.friends.export import plan_common_friends

        return plan_common_friends(workspace)

    def load(self, run: Run, workspace: Workspace) -> int:
        records = progress(read_parts(workspace.output("people")), "Loading", unit="list")
        rows = ((user, PeopleList.pack(found["people"])) for user, found in records)
        return insert_in_short_transactions(
            PeopleList, ["user_id", "packed"], rows, {"run_id": run.pk}
        )

    def discard(self, keep: Collection[int]) -> None:
        delete_other_runs(PeopleList.objects.all(), keep)
