"""What reaches a task on a real cluster, and the whole way from beat to the API."""

import os
import re
import sys
import tarfile
from pathlib import Path

import numpy as np
import pytest
from django.db import connection
from rest_framework.authtoken.models import Token

from blogrec.core.models import Run
from blogrec.core.registry import Stage
from deploy.hadoop.host import wait_until
from deploy.testing.hadoop import NODES
from deploy.testing.site import Site
from hadoop import base, blocks
from tests.factories import like, make_post, make_user
from tests.worker import yarn
from tests.worker.processes import site_variables
from tests.worker.toy.files import BINARY
from worker.cluster import program
from worker.interpreter import Interpreter
from worker.pipeline import run_job
from worker.task_memory import raised_before

pytestmark = [pytest.mark.hadoop, pytest.mark.usefixtures("cluster")]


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


def test_a_task_has_only_what_was_sent_and_gets_more_memory_if_it_needs_it(
    transactional_db, files_job, settings, tmp_path, monkeypatch
):
    settings.JOB_RUNNER, settings.JOB_FOLDER = "hadoop", tmp_path / "我的 jobs"
    python = [Path(sys.executable).resolve(), os.__file__, np.__file__]
    ours = [settings.CODE_ROOT / "manage.py", settings.HOME, tmp_path, program("hadoop"), *python]
    assert all(Path(path).exists() for path in ours)
    files_job.look_for = ":".join(map(str, [*ours, "/etc/hosts"]))
    files_job.fault, files_job.memory_mb, files_job.keep_in_hdfs = "grow", 0, "kept"
    yarn.hdfs("-Dfs.permissions.umask-mode=077", "-mkdir", "-p", "blogrec/kept/inner")
    stored = ("-stat", "%n %Y", "blogrec/files/files/*/*.b64")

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

    uploaded = yarn.hdfs(*stored).splitlines()
    assert len(uploaded) == 2

    # Next with the owner's archive, with more memory than the cluster gives a task, and as if
    # the cluster's compression were final.
    settings.HADOOP_ARCHIVE = str(small_python(tmp_path))
    files_job.fault, files_job.memory_mb = "", 20_000
    monkeypatch.setattr("worker.streaming._PLAIN_OUTPUT", {})
    (files_job.shards / "a.log.gz").unlink()
    run = run_job(files_job)
    assert files_job.contents() == {"b.txt": b"one\ntwo"}, run.error + run.log
    seen = files_job.found["b.txt"]
    assert (seen["environment"], seen["memory"]) == ("yes", "8192")
    # Only what is new is sent, and what is no longer read or wanted goes.
    assert yarn.hdfs(*stored).splitlines() == [line for line in uploaded if "a.log" not in line]
    kept = yarn.hdfs("-ls", "-C", "blogrec/kept").split()
    assert [Path(name).name for name in kept] == ["_SUCCESS", "inner", "part-00000.gz"]

    settings.HADOOP_ROOT = "/sites/ours"
    assert "Permission denied: user=blog" in run_job(files_job, force=True).error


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
