"""A job that counts each post's views into a table of its own."""

import os
import time

import numpy as np
from django.apps.registry import Apps
from django.conf import settings
from django.db import models

from blogrec.behavior.models import Event, Kind
from blogrec.core.bulk import insert_in_short_transactions
from blogrec.core.queries import live_run
from blogrec.core.registry import Job, Plan, Stage
from hadoop.blocks import write_blocks
from hadoop.parts import read_parts


class Total(models.Model):
    run_id = models.BigIntegerField()
    post_id = models.BigIntegerField()
    views = models.BigIntegerField()

    class Meta:
        app_label = "toy"
        # Unknown to the project's migrations and admin site.
        apps = Apps()

    def __str__(self):
        return f"{self.post_id}: {self.views}"


def served():
    run = live_run("roll-up")
    return dict(Total.objects.filter(run_id=run.pk if run else 0).values_list("post_id", "views"))


def marker():
    """Appears, holding a pid, when a run has got to where it was told to hang."""
    return settings.JOB_FOLDER.parent / "hanging"


class RollUp(Job):
    name = "roll-up"
    interval = 3600
    fault = os.environ.get("TOY_FAULT", "")

    def export(self, run, workspace, algorithm):
        posts = list(Event.objects.filter(kind=Kind.VIEW).values_list("post_id", flat=True))
        views = workspace.input / "views"
        write_blocks(views, [{"post": np.array([post])} for post in sorted(posts)])
        self._hang_if("hang in export")
        options = {"fault": self.fault, "marker": marker()}
        stage = Stage("count", "tests.worker.toy.count_views:CountViews", [views], options)
        return Plan([stage], len(posts))

    def load(self, run, workspace):
        rows = read_parts(workspace.output("count"))
        count = insert_in_short_transactions(Total, ["post_id", "views"], rows, {"run_id": run.pk})
        self._hang_if("hang in load")
        return count

    def discard(self, keep):
        Total.objects.exclude(run_id__in=keep).delete()

    def _hang_if(self, fault):
        """Until the marker is removed."""
        if self.fault == fault:
            marker().write_text(str(os.getpid()))
            while marker().exists():
                time.sleep(0.05)
