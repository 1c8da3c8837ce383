"""A cluster as an owner would find it: two nodes that share nothing with the worker, YARN's stock
memory limits, compressed output, and an ordinary user who has only a home folder in HDFS.

It must be started in a private network (see namespace.py). The masters run there, beside the
worker, and a bridge joins them to the network of each node.
"""

import os
import site
import sys
import sysconfig
from pathlib import Path

from deploy.hadoop import processes, readiness, settings
from deploy.hadoop.cluster import Cluster
from deploy.hadoop.distribution import Distribution, require_plain_path
from deploy.hadoop.host import LOOPBACK, SetupError, run_logged, wait_until
from deploy.hadoop.settings import Ports, Properties

from .namespace import SYSTEM_PATH

USER = "blog"
MASTERS = ("namenode", "resourcemanager", "historyserver")
# Each is a DataNode and a NodeManager. The addresses are of a range that is kept for tests.
NODES = {"node1": "198.18.0.11", "node2": "198.18.0.12"}
MASTER = "198.18.0.1"
_NODE_SCRIPT = Path(__file__).with_name("node.sh")
_NODE_STATE = Path("/srv/node")

_UNLIKE_ONE_NODE: dict[str, Properties] = {
    "hdfs-site": {"dfs.replication": len(NODES)},
    "yarn-site": {
        # Otherwise Hadoop 3.4 leaves its memory checks to cgroups, even where it has none.
        "yarn.nodemanager.resource.memory.enforced": False,
        # A dead node is given up in seconds, not after ten minutes.
        "yarn.nm.liveness-monitor.expiry-interval-ms": 12_000,
        "yarn.client.nodemanager-connect.max-wait-ms": 2000,
        "yarn.client.nodemanager-connect.retry-interval-ms": 500,
    },
    "capacity-scheduler": {
        # An application master lingers for 5 s, which must not hold up the next, on one node too.
        "yarn.scheduler.capacity.maximum-am-resource-percent": 0.5,
        # So that even a small job's tasks spread over the nodes.
        "yarn.scheduler.capacity.per-node-heartbeat.multiple-assignments-enabled": False,
    },
    "mapred-site": {
        "mapreduce.output.fileoutputformat.compress": True,
        "mapreduce.output.fileoutputformat.compress.codec": (
            "org.apache.hadoop.io.compress.GzipCodec"
        ),
        "mapreduce.client.submit.file.replication": len(NODES),
    },
}


class TwoNodeCluster(Cluster):
    daemons = (*MASTERS, *NODES)

    def environment(self) -> dict[str, str]:
        return super().environment() | {"HADOOP_USER_NAME": USER}

    def up(self, *, open_network: bool = True) -> None:
        require_plain_path(self.directory)
        self.directory.mkdir(parents=True, exist_ok=True)
        self._configure(open_network)
        self._lay_network()
        self.start("namenode", "resourcemanager")
        for node in NODES:
            self._launch(node)
        # First, since the history server would close this folder to other users.
        self.as_superuser("-mkdir", "-p", "/tmp/hadoop-yarn/staging/history", f"/user/{USER}")
        self.as_superuser("-chmod", "-R", "1777", "/tmp")
        self.as_superuser("-chown", USER, f"/user/{USER}")
        self.start(*self.daemons)

    def down(self) -> None:
        self.stop(*NODES, *MASTERS, *map(_network_of, NODES))

    def as_superuser(self, *arguments: str) -> None:
        command = [str(self._read_manifest()[0].program("hadoop")), "fs", *arguments]
        run_logged("`hadoop fs`", command, self.log("setup"), self._daemon_environment())

    def _daemon_environment(self) -> dict[str, str]:
        environment = super()._daemon_environment()
        del environment["HADOOP_USER_NAME"]
        return environment

    def _write_settings(self, distribution: Distribution, ports: Ports, open_network: bool) -> None:
        names = {"localhost": LOOPBACK, "master": MASTER, **NODES}
        hosts = "".join(f"{address} {name}\n" for name, address in names.items())
        for host in ("master", *NODES):
            state = _NODE_STATE if host in NODES else self.directory
            folder = self._root(host) / state.relative_to("/") if host in NODES else state
            files = settings.site_files(state, distribution, ports, "master", host)
            for name, properties in _UNLIKE_ONE_NODE.items():
                files[name] |= properties
            settings.write(folder / "conf", files, state, distribution)
            (folder / "tmp").mkdir(exist_ok=True)
            (folder / "conf/hosts").write_text(hosts)
        # The nodes have it as /etc/hosts; here that file is the machine's own.
        with (self.conf_dir / "hadoop-env.sh").open("a") as script:
            script.write(f'HADOOP_OPTS="$HADOOP_OPTS -Djdk.net.hosts.file={self.conf_dir}/hosts"\n')

    def _lay_network(self) -> None:
        """A node's network outlives it, so a dead node refuses calls and no test waits for one."""
        self._ip(f"link add hub type bridge; address add {MASTER}/24 dev hub; link set hub up")
        for node, address in NODES.items():
            holder = _network_of(node)
            self._spawn(holder, ["unshare", "--net", "sleep", "infinity"], {"PATH": SYSTEM_PATH})
            pid = self._children[holder].pid
            _wait_for_own_network(pid)
            self._ip(
                f"link add {node} type veth peer name eth0 netns {pid};"
                f"link set {node} master hub up"
            )
            self._ip(
                f"address add {address}/24 dev eth0; link set eth0 up; link set lo up",
                *self._entering(node),
            )

    def _ip(self, commands: str, *prefix: str) -> None:
        for command in commands.split(";"):
            arguments = [*prefix, "ip", *command.split()]
            run_logged("laying the network", arguments, self.log("setup"), {"PATH": SYSTEM_PATH})

    def _entering(self, node: str) -> list[str]:
        return ["nsenter", f"--target={self.pid(_network_of(node))}", "--net"]

    def _launch(self, daemon: str) -> None:
        if daemon not in NODES:
            super()._launch(daemon)
            return
        distribution, _ = self._read_manifest()
        # The script is the first process of its namespace: all the others end with it.
        unshare = ["unshare", "--mount", "--uts", "--ipc", "--pid", "--kill-child"]
        hidden = [*_workers_own(), distribution.home / "bin"]
        script: list[str | Path] = ["sh", _NODE_SCRIPT, daemon, self._root(daemon), *hidden]
        variables = {
            "PATH": SYSTEM_PATH,
            "JAVA_HOME": str(distribution.java_home),
            "HADOOP_HOME": str(distribution.home),
            "HADOOP_CONF_DIR": str(_NODE_STATE / "conf"),
        }
        self._spawn(daemon, [*self._entering(daemon), *unshare, *script], variables)

    def _is_ready(self, daemon: str) -> bool:
        ports, running = self.ports, self.running()
        nodes = len(running & NODES.keys())
        if daemon in NODES:
            own = processes.listening_ports(self.pid(daemon) or 0)
            if not {ports.datanode, ports.nodemanager, ports.shuffle} <= own:
                return False
            return all(map(self._is_ready, running & {"namenode", "resourcemanager"}))
        if getattr(ports, daemon) not in processes.listening_ports(os.getpid()):
            return False
        if nodes and daemon == "namenode":
            return readiness.hdfs_is_writable(MASTER, ports, nodes)
        if nodes and daemon == "resourcemanager":
            return readiness.yarn_has_nodes(MASTER, ports, nodes)
        return True

    def _root(self, node: str) -> Path:
        return self.directory / node


def _network_of(node: str) -> str:
    return f"{node}-network"


def _wait_for_own_network(pid: int) -> None:
    ours, its = (processes.PROC / name / "ns/net" for name in ("self", str(pid)))
    if not wait_until(lambda: its.readlink() != ours.readlink(), 60):
        raise SetupError("cannot make a network for a node")


def _workers_own() -> list[Path]:
    """What a node must not see, even where it lies among the system's files."""
    python = [sys.executable, sysconfig.get_path("stdlib"), *site.getsitepackages()]
    return [Path(__file__).resolve().parents[2], *(Path(path).resolve() for path in python)]
