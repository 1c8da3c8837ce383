"""Jobs on a real cluster. A job joins by being registered and given input by `load_demo`."""

import os
import re
import sys
import tarfile

import orjson
import pytest
import time_machine
from django.apps import apps
from django.db import connection
from django.utils import timezone
from rest_framework.authtoken.models import Token

from blogrec.core.models import Run
from blogrec.core.registry import JOBS, Workspace
from deploy.hadoop.host import wait_until
from deploy.testing.site import Site
from hadoop.parts import read_parts
from tests.factories import command, like, make_post, make_user
from tests.worker import yarn
from tests.worker.processes import site_variables
from tests.worker.toy.files import BINARY
from worker.pipeline import run_job

pytestmark = [pytest.mark.hadoop, pytest.mark.usefixtures("cluster")]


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


@pytest.mark.parametrize("name", sorted(JOBS))
def test_a_job_gives_the_same_results_on_yarn(name, transactional_db, real_model, settings):
    command("load_demo")
    # One slice must hold the whole demo, on either runner.
    settings.MEANING_SLICE = 100_000
    for needed in JOBS[name].needs:
        command("run_job", needed)
    results = {}
    # Both exports must see the same ages and days.
    with time_machine.travel(timezone.now(), tick=False):
        for settings.JOB_RUNNER in ("local", "hadoop"):
            run = run_job(JOBS[name], force=True)
            assert run.state == "succeeded", f"{run.error}\n{run.log}"
            results[run.runner] = {"records": records(run), "tables": tables(run)}
    print(f"\n{name}, {run.step_seconds['run']:.0f} s:", *run.applications)

    assert run.records_out, "load_demo gives this job nothing to do."
    assert len(run.applications) == sum(map(len, run.counters.values())) > 0
    assert {yarn.application(each)["finalStatus"] for each in run.applications} <= {
        "SUCCEEDED",
        # The last one's master may not have reported yet.
        "UNDEFINED",
    }
    assert_same(results["hadoop"], results["local"], name)


def test_whole_files_shipped_code_an_archive_and_kept_results(files_job, settings, tmp_path):
    python = tmp_path / "python"
    python.write_text(f'#!/bin/sh\nFROM_ARCHIVE=yes exec {sys.executable} "$@"\n')
    python.chmod(0o755)
    settings.HADOOP_ARCHIVE = str(tmp_path / "libraries.tar.gz")
    with tarfile.open(settings.HADOOP_ARCHIVE, "w:gz") as archive:
        archive.add(python, "bin/python")
    settings.JOB_RUNNER, settings.JOB_FOLDER = "hadoop", tmp_path / "我的 jobs"
    files_job.keep_in_hdfs = "/kept"
    yarn.hdfs("-put", files_job.words.as_uri(), "/kept")

    run = run_job(files_job)
    assert files_job.contents() == {"a.log.gz": BINARY, "b.txt": b"one\ntwo"}, run.error + run.log
    seen = files_job.found["b.txt"]
    assert (seen["word"], seen["environment"]) == ("shipped", "yes")
    assert seen["code"].endswith("code.zip")
    stored = ("-stat", "%n %Y", "/blogrec/files/files/*/*.gz", "/blogrec/files/files/*/b.txt")
    uploaded = yarn.hdfs(*stored).splitlines()

    # Only what is new is sent, and what is no longer read or wanted goes.
    (files_job.shards / "a.log.gz").unlink()
    assert run_job(files_job).error == ""
    assert yarn.hdfs(*stored).splitlines() == [line for line in uploaded if "a.log" not in line]
    kept = yarn.hdfs("-cat", "/kept/inner/word.txt", "/kept/part-*")
    assert re.fullmatch(r'shipped"b.txt"\t.*\n', kept)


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
