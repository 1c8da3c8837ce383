"""What the test cluster itself says, asked without the product's code."""

import subprocess

import requests

from deploy.testing.hadoop import MASTER, TwoNodeCluster


def _get(path):
    port = TwoNodeCluster.current().ports.resourcemanager_web
    with requests.Session() as session:
        session.trust_env = False
        return session.get(f"http://{MASTER}:{port}/ws/v1/cluster/{path}", timeout=30).json()


def application(application_id):
    """Empty until it is submitted."""
    return _get(f"apps/{application_id}").get("app", {})


def masters_hosts(application_id):
    """Where each attempt at the application had its master."""
    attempts = _get(f"apps/{application_id}/appattempts")["appAttempts"]["appAttempt"]
    return [attempt["nodeId"].partition(":")[0] for attempt in attempts]


def hdfs(*arguments):
    program = TwoNodeCluster.current().environment()["HADOOP_HOME"] + "/bin/hadoop"
    return subprocess.check_output([program, "fs", *arguments], text=True)
