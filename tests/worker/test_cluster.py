"""Jobs on a real cluster. A job joins by being registered and given input by `load_demo`."""

import os
import re
import sys
import tarfile
from pathlib import Path

import numpy as np
import orjson
import pytest
import time_machine
from django.apps import apps
from django.db import connection
from django.utils import timezone
from rest_framework.authtoken.models import Token

from blogrec.core.models import Run
from blogrec.core.registry import JOBS, Stage, Workspace
from deploy.hadoop.host import wait_until
from deploy.testing.hadoop import NODES, USER
from deploy.testing.site import Site
from hadoop import base, blocks
from hadoop.parts import read_parts
from tests.factories import command, like, make_post, make_user
from tests.worker import yarn
from tests.worker.processes import site_variables
from tests.worker.toy.files import BINARY
from worker.cluster import program
from worker.interpreter import Interpreter
from worker.pipeline import run_job
from worker.streaming import StreamingRunner
from worker.task_memory import raised_before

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


def small_python(folder):
    """An archive as an owner might make it, of few files so that YARN unpacks it quickly."""
    script = folder / "python"
    script.write_text(
        '#!/bin/sh\ntar -xf environment/inner.tar\nFROM_ARCHIVE=yes exec sh bin/python "$@"\n'
    )
    script.chmod(0o755)
    Interpreter(Path(module.__file__) for module in (base, blocks)).pack(folder / "inner.tar")
    with tarfile.open(folder / "libraries.tar", "w") as archive:
        archive.add(script, "bin/python")
        archive.add(folder / "inner.tar", "inner.tar")
    return folder / "libraries.tar"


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
    assert yarn.hdfs("-stat", "%u %a", f"{HOME}/blogrec") == f"{USER} 700\n"
    assert '"os"' in yarn.hdfs("-cat", f"{HOME}/ana/phone/part-00000")


def test_a_task_has_only_what_was_sent_and_gets_more_memory_if_it_needs_it(
    transactional_db, files_job, settings, tmp_path
):
    settings.JOB_RUNNER, settings.JOB_FOLDER = "hadoop", tmp_path / "我的 jobs"
    python = [Path(sys.executable).resolve(), os.__file__, np.__file__]
    ours = [settings.CODE_ROOT / "manage.py", settings.HOME, tmp_path, program("hadoop"), *python]
    assert all(Path(path).exists() for path in ours)
    files_job.look_for = ":".join(map(str, [*ours, "/etc/hosts"]))
    files_job.fault, files_job.memory_mb = "grow", 0

    run = run_job(files_job)
    assert files_job.contents() == {"a.log.gz": BINARY, "b.txt": b"one\ntwo"}, run.error + run.log
    for seen in files_job.found.values():
        assert (seen["sees"], seen["word"], seen["memory"]) == (["/etc/hosts"], "shipped", "2048")
        assert seen["host"] in NODES
        assert "eth0" in seen["interfaces"] and "hub" not in seen["interfaces"]
        assert seen["code"].endswith("code.zip")
        # Even the C library is the worker's.
        assert any("libc." in library for library in seen["libraries"])
        assert all("/unpacked/" in library for library in seen["libraries"])
    assert re.search(r"describe needs more than 1024 MB a task.* memory limit", run.log)
    assert raised_before("files", Stage("describe", "", [])) == 2048


def test_an_owners_own_archive_and_root_on_a_cluster_that_insists_on_compression(
    transactional_db, files_job, settings, tmp_path, monkeypatch
):
    settings.JOB_RUNNER, settings.HADOOP_ROOT = "hadoop", "/sites/ours"
    assert "Permission denied: user=blog" in run_job(files_job).error

    settings.HADOOP_ROOT, settings.HADOOP_ARCHIVE = f"{HOME}/ours", str(small_python(tmp_path))
    files_job.keep_in_hdfs = "kept"
    yarn.hdfs("-mkdir", "-p", "ours/kept/inner")
    stored = ("-stat", "%n %Y", "ours/files/files/*/*")
    with monkeypatch.context() as patch:
        # As where the cluster's own setting is final.
        patch.setattr("worker.streaming._PLAIN_OUTPUT", {})
        # More than the cluster gives a task.
        files_job.memory_mb = 20_000
        run = run_job(files_job)
    assert files_job.contents() == {"a.log.gz": BINARY, "b.txt": b"one\ntwo"}, run.error + run.log
    seen = files_job.found["b.txt"]
    assert (seen["environment"], seen["memory"]) == ("yes", "8192")
    *uploaded, kept = yarn.hdfs(*stored, "ours/kept/part-00001*").splitlines()
    assert kept.startswith("part-00001.gz ")

    # Only what is new is sent, and what is no longer read or wanted goes.
    (files_job.shards / "a.log.gz").unlink()
    files_job.memory_mb = 0
    assert run_job(files_job).error == ""
    assert yarn.hdfs(*stored).splitlines() == [line for line in uploaded if "a.log" not in line]
    kept = yarn.hdfs("-ls", "-C", "ours/kept").split()
    assert [Path(name).name for name in kept] == ["_SUCCESS", "inner", "part-00000"]


def test_beat_redis_worker_yarn_mysql_api(transactional_db, tmp_path):
    assert connection.vendor == "mysql"
    first, second, _ = (make_post(title) for title in ("First", "Second", "Third"))
    like(make_user("ann"), first, second)
    token = Token.objects.create(user=make_user("bob"))
    like(token.user, first)
    variables = {
        "BLOGREC_RUNNER": "hadoop",
        "REDIS_URL": os.environ["REDIS_URL"],
        "TOY_JOB": "recommend",
        # The one whose suggestions can only have come from the job.
        "BLOGREC_RECOMMEND_ALGORITHM": "item-cf",
    }
    with Site(tmp_path, site_variables() | variables) as site:
        site.start()
        ended = Run.objects.exclude(finished_at=None)
        assert wait_until(ended.exists, 600), site.output
        run = ended.last()
        print("\nStarted by beat:", *run.applications)
        assert (run.state, run.runner) == ("succeeded", "hadoop"), run.error
        reducers = [
            step["Job Counters "].get("Launched reduce tasks")
            for steps in run.counters.values()
            for step in steps
        ]
        assert 2 in reducers
        # A token, since the site does not know the tests' quick password hasher.
        bob = site.client()
        bob.headers["Authorization"] = f"Token {token.key}"
        reasons = {p["id"]: p["reason"] for p in bob.api("GET", "recommendations/")["results"]}
        assert "First" in reasons[second.pk]
