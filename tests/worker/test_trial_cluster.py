"""The cluster of `make hadoop-up`, which authenticates no one and so must stay on this machine."""

import subprocess
import sys
import time

import psutil
import pytest

from deploy.hadoop.cluster import DAEMONS, Cluster
from deploy.testing.site import Site

pytestmark = pytest.mark.hadoop


def listening():
    return {each.laddr for each in psutil.net_connections("tcp") if each.status == "LISTEN"}


def manage(action, folder):
    command = [sys.executable, "-m", "deploy.hadoop", action, "--dir", folder]
    subprocess.run(command, check=True)


def test_it_runs_a_job_and_listens_on_loopback_alone(tmp_path, monkeypatch):
    monkeypatch.delenv("HADOOP_USER_NAME")
    before, cluster = listening(), Cluster(tmp_path / "cluster")
    try:
        manage("up", cluster.directory)
        variables = {"BLOGREC_RUNNER": "hadoop", "BLOGREC_HADOOP_PYTHON": sys.executable}
        site = Site(tmp_path / "site", variables | cluster.environment())
        (friends := tmp_path / "friends.csv").write_text("user,friend\nann,bob\nbob,cat\n")
        for arguments in (["migrate"], ["import_friends", friends]):
            assert site.command(*arguments).returncode == 0

        opened = set()
        command = [*site.program, "run_job", "friends"]
        with subprocess.Popen(command, env=site.environment) as job:
            # An application master listens only while its job runs.
            while job.poll() is None:
                opened |= listening() - before
                time.sleep(0.2)
        assert job.returncode == 0
        assert {address.ip for address in opened} == {"127.0.0.1"}
        assert "ann,cat,1" in site.command("suggest_friends", "--user=ann").stdout
    finally:
        manage("down", cluster.directory)
    assert not listening() - before
    assert not any(map(cluster.pid, DAEMONS))
