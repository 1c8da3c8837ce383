"""Jobs on a real cluster. A job joins by being registered and given input by `load_demo`.

By its name this file runs after the cluster's other tests, so its dead node needs no restart.
"""

import orjson
import pytest
import time_machine
from django.apps import apps
from django.utils import timezone

from blogrec.core.registry import JOBS, Workspace
from deploy.testing.hadoop import NODES, USER
from hadoop.parts import read_parts
from tests.factories import command
from tests.worker import yarn
from worker.pipeline import run_job
from worker.streaming import StreamingRunner

pytestmark = [pytest.mark.hadoop, pytest.mark.usefixtures("cluster")]
HOME = f"/user/{USER}"


def records(run):
    """Stage -> its records in one order, however they were spread over part files."""
    outputs = (Workspace.of(run.job, run.pk).output(stage) for stage in run.counters)
    return {folder.name: sorted(read_parts(folder), key=orjson.dumps) for folder in outputs}


def tables(run):
    """Model -> the rows stored under the run's id, without that id or their own."""
    found = {}
    for model in apps.get_models():
        columns = {f.attname for f in model._meta.concrete_fields if not f.auto_created}
        if "run_id" in columns:
            rows = model.objects.filter(run_id=run.pk).values(*sorted(columns - {"run_id"}))
            found[model._meta.label] = sorted(rows, key=repr)
    return found


def assert_same(ours, theirs, place):
    """Exactly, but for floats, whose sums depend on their order."""
    if isinstance(ours, dict):
        assert ours.keys() == theirs.keys(), place
        for key in ours:
            assert_same(ours[key], theirs[key], f"{place}/{key}")
    elif isinstance(ours, list | tuple):
        assert len(ours) == len(theirs), place
        for position, pair in enumerate(zip(ours, theirs, strict=True)):
            assert_same(*pair, f"{place}/{position}")
    elif isinstance(ours, float):
        # A factor near 0 carries the float32 rounding of the larger terms that it is the sum of.
        assert ours == pytest.approx(theirs, rel=1e-4, abs=1e-5), place
    else:
        assert ours == theirs, place


def test_every_job_gives_the_same_results_on_yarn_and_one_loses_a_node(
    transactional_db, real_model, settings, cluster, monkeypatch, subtests
):
    """One test, since the demo and its vectors take longer to make than most jobs to run."""
    command("load_demo")
    # One slice must hold the whole demo, on either runner.
    settings.MEANING_SLICE = 100_000
    watch, lost = StreamingRunner._watch, []

    def watch_and_kill_a_node(runner, stage, facts):
        """That of the master, once mappers have finished: with it go their output, its tasks,
        and a copy of every block. The job's later stages have to do without it."""
        watch(runner, stage, facts)
        due = runner.run.job == last and stage in runner.stages[-3:] and not lost
        if due and "application" in facts:
            application = yarn.application(facts["application"])
            if 10 < application.get("progress", 0) < 60:
                lost.append(application["id"])
                cluster.stop(yarn.masters_hosts(application["id"])[-1])

    monkeypatch.setattr(StreamingRunner, "_watch", watch_and_kill_a_node)
    last = "recommend"
    for name in sorted(JOBS, key=lambda name: (name == last, len(JOBS[name].needs), name)):
        with subtests.test(name):
            results = {}
            # Both exports must see the same ages and days.
            with time_machine.travel(timezone.now(), tick=False):
                for settings.JOB_RUNNER in ("local", "hadoop"):
                    run = run_job(JOBS[name], force=True)
                    assert run.state == "succeeded", f"{run.error}\n{run.log}"
                    results[run.runner] = {"records": records(run), "tables": tables(run)}
            print(f"\n{name}, {run.step_seconds['run']:.0f} s:", *run.applications)

            assert run.records_out, "load_demo gives this job nothing to do."
            # So no stage was run again for want of memory.
            assert len(run.applications) == sum(map(len, run.counters.values())) > 0
            assert_same(results["hadoop"], results["local"], name)

    assert set(yarn.masters_hosts(*lost)) == set(NODES)
    assert yarn.hdfs("-stat", "%u %a", f"{HOME}/blogrec/recommend") == f"{USER} 700\n"
    assert '"os"' in yarn.hdfs("-cat", f"{HOME}/ana/phone/part-00000")
