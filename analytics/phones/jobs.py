from collections.abc import Collection

from django.conf import settings
from django.db.models import Sum

from analytics.phones.models import JOB, PhoneLog, PhoneShare, shard_paths
from blogrec.core.bulk import batches
from blogrec.core.models import Run
from blogrec.core.registry import Job, Plan, Stage, Workspace, register
from hadoop.parts import read_parts

_STAGE = "shares"


@register
class PhoneShareJob(Job):
    name = JOB
    interval = settings.PHONE_INTERVAL

    def export(self, run: Run, workspace: Workspace, algorithm: str | None) -> Plan:
        stage = Stage(
            _STAGE,
            "hadoop.phone_share:PhoneShare",
            shard_paths(),
            whole_files=True,
            single_task=True,
            keep_in_hdfs=settings.PHONE_HDFS_FOLDER,
        )
        return Plan([stage], PhoneLog.objects.aggregate(all=Sum("added", default=0))["all"])

    def load(self, run: Run, workspace: Workspace) -> int:
        rows = (
            PhoneShare(run_id=run.pk, year=year, dimension=dimension, value=value, **figures)
            for (year, dimension, value), figures in read_parts(workspace.output(_STAGE))
        )
        return sum(len(PhoneShare.objects.bulk_create(batch)) for batch in batches(rows))

    def discard(self, keep: Collection[int]) -> None:
        PhoneShare.objects.exclude(run_id__in=keep).delete()
