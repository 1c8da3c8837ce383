"""What the test cluster itself says, asked without the product's code."""

import subprocess

import requests

from deploy.hadoop.cluster import Cluster


def application(application_id):
    url = f"http://127.0.0.1:{Cluster.current().ports.resourcemanager_web}/ws/v1/cluster/apps"
    with requests.Session() as session:
        session.trust_env = False
        return session.get(f"{url}/{application_id}", timeout=30).json()["app"]


def hdfs(*arguments):
    program = Cluster.current().environment()["HADOOP_HOME"] + "/bin/hadoop"
    return subprocess.check_output([program, "fs", *arguments], text=True)
