"""The cluster's Hadoop configuration, tuned for small jobs on few cores."""

import os
import shlex
import shutil
from dataclasses import dataclass, fields
from pathlib import Path
from xml.etree import ElementTree

from .distribution import LOG_SETTINGS, Distribution
from .host import LOOPBACK, free_ports

Properties = dict[str, str | int | float | bool | Path]

ANY_LOOPBACK_PORT = f"{LOOPBACK}:0"
TASK_MB = 2048
# On one node memory is only counted, not enforced. A master lingers for 5 s after its job, so it is
# booked small, from a share of its own that is too small for a task.
MASTER_MB = 256
ALL_MASTERS_MB = TASK_MB - MASTER_MB


@dataclass(frozen=True)
class Ports:
    namenode: int
    namenode_web: int
    datanode: int
    resourcemanager: int
    resourcemanager_web: int
    scheduler: int
    resource_tracker: int
    nodemanager: int
    nodemanager_web: int
    localizer: int
    shuffle: int
    historyserver: int
    historyserver_web: int

    @classmethod
    def pick_free(cls) -> "Ports":
        return cls(*free_ports(len(fields(cls))))


def site_files(
    state_dir: Path,
    distribution: Distribution,
    ports: Ports,
    master: str = LOOPBACK,
    node: str = LOOPBACK,
) -> dict[str, Properties]:
    """For the host `node`, whose masters run on the host `master`."""
    return {
        "core-site": _core(state_dir, ports, master),
        "hdfs-site": _hdfs(ports, master, node),
        "yarn-site": _yarn(state_dir, distribution, ports, master, node),
        "capacity-scheduler": _scheduler(),
        "mapred-site": _mapreduce(distribution, ports, master),
    }


def for_one_node(files: dict[str, Properties], open_network: bool) -> dict[str, Properties]:
    task_slots = min(max(len(os.sched_getaffinity(0)), 2), 4)
    files["hdfs-site"] |= {"dfs.datanode.hostname": "localhost", "dfs.replication": 1}
    files["yarn-site"] |= {
        "yarn.nodemanager.resource.memory-mb": task_slots * TASK_MB + ALL_MASTERS_MB,
        "yarn.scheduler.minimum-allocation-mb": MASTER_MB,
        "yarn.scheduler.maximum-allocation-mb": task_slots * TASK_MB,
        "yarn.nodemanager.pmem-check-enabled": False,
        "yarn.nodemanager.vmem-check-enabled": False,
        "yarn.nodemanager.container-monitor.enabled": False,
    }
    files["capacity-scheduler"] |= {
        "yarn.scheduler.capacity.per-node-heartbeat.maximum-offswitch-assignments": 4
    }
    files["mapred-site"] |= {
        # A master picks its own port, which the gateway can't know. Clients then ask YARN.
        "mapreduce.job.am-access-disabled": not open_network,
        "yarn.app.mapreduce.am.resource.mb": MASTER_MB,
        "yarn.app.mapreduce.am.command-opts": "-Xmx512m",
        "mapreduce.client.submit.file.replication": 1,
    }
    return files


def write(
    conf_dir: Path, files: dict[str, Properties], state_dir: Path, distribution: Distribution
) -> None:
    """`state_dir` is as the daemons see it, and they find `conf_dir` there as `conf`."""
    conf_dir.mkdir(parents=True, exist_ok=True)
    for name, properties in files.items():
        _write_xml(conf_dir / f"{name}.xml", properties)
    shutil.copy(LOG_SETTINGS, conf_dir)
    jvm_flags = [
        *distribution.jvm_flags,
        f"-Djava.io.tmpdir={state_dir / 'tmp'}",
        f"-Dlog4j.configuration={(state_dir / 'conf' / LOG_SETTINGS.name).as_uri()}",
    ]
    variables = {
        "JAVA_HOME": str(distribution.java_home),
        "HADOOP_OPTS": " ".join(jvm_flags),
        "HADOOP_LOG_DIR": str(state_dir / "logs"),
        "HADOOP_PID_DIR": str(state_dir / "tmp"),
    }
    (conf_dir / "hadoop-env.sh").write_text(shell_exports(variables))


def shell_exports(variables: dict[str, str]) -> str:
    return "".join(f"export {name}={shlex.quote(value)}\n" for name, value in variables.items())


def _core(state_dir: Path, ports: Ports, master: str) -> Properties:
    return {
        "fs.defaultFS": f"hdfs://{master}:{ports.namenode}",
        "hadoop.tmp.dir": state_dir / "data",
        # The default mapping forks `id` in every JVM.
        "hadoop.security.group.mapping": "org.apache.hadoop.security.NullGroupsMapping",
        "io.file.buffer.size": 65536,
        # A dead or frozen daemon fails a call in seconds.
        "ipc.client.connect.max.retries": 2,
        "ipc.client.connect.retry.interval": 250,
        "ipc.client.connect.timeout": 5000,
        "ipc.client.connect.max.retries.on.timeouts": 1,
        "ipc.client.rpc-timeout.ms": 15000,
    }


def _hdfs(ports: Ports, master: str, node: str) -> Properties:
    return {
        "dfs.namenode.http-address": f"{master}:{ports.namenode_web}",
        "dfs.datanode.address": f"{node}:{ports.datanode}",
        "dfs.datanode.ipc.address": ANY_LOOPBACK_PORT,
        "dfs.datanode.http.address": ANY_LOOPBACK_PORT,
        "dfs.heartbeat.interval": "1s",
        "dfs.namenode.safemode.extension": 0,
        # Closing a file waits for the block's report, by default in steps from 400 ms.
        "dfs.client.block.write.locateFollowingBlock.initial.delay.ms": 5,
        "dfs.client.block.write.locateFollowingBlock.retries": 12,
    }


def _yarn(
    state_dir: Path, distribution: Distribution, ports: Ports, master: str, node: str
) -> Properties:
    return {
        "yarn.resourcemanager.hostname": master,
        "yarn.resourcemanager.address": f"{master}:{ports.resourcemanager}",
        "yarn.resourcemanager.webapp.address": f"{master}:{ports.resourcemanager_web}",
        "yarn.resourcemanager.scheduler.address": f"{master}:{ports.scheduler}",
        "yarn.resourcemanager.resource-tracker.address": f"{master}:{ports.resource_tracker}",
        "yarn.resourcemanager.admin.address": ANY_LOOPBACK_PORT,
        "yarn.nodemanager.hostname": node,
        "yarn.nodemanager.address": f"{node}:{ports.nodemanager}",
        "yarn.nodemanager.webapp.address": f"{node}:{ports.nodemanager_web}",
        "yarn.nodemanager.localizer.address": f"{node}:{ports.localizer}",
        "yarn.nodemanager.aux-services": "mapreduce_shuffle",
        "yarn.nodemanager.local-dirs": state_dir / "containers",
        "yarn.nodemanager.log-dirs": state_dir / "logs/userlogs",
        "yarn.application.classpath": ",".join(distribution.container_classpath),
        # By default a disk that is 90% full takes its node out of service.
        "yarn.nodemanager.disk-health-checker.max-disk-utilization-per-disk-percentage": 100,
        # Lets `yarn logs` fetch a failed task's stderr once the application has ended.
        "yarn.log-aggregation-enable": True,
        "yarn.log-aggregation.retain-seconds": 7 * 24 * 3600,
        "yarn.resourcemanager.nodemanagers.heartbeat-interval-ms": 100,
        "yarn.client.application-client-protocol.poll-interval-ms": 50,
        # Clients give up on a dead ResourceManager; the NodeManager waits for its return.
        "yarn.resourcemanager.connect.max-wait.ms": 2000,
        "yarn.resourcemanager.connect.retry-interval.ms": 1000,
        "yarn.nodemanager.resourcemanager.connect.max-wait.ms": -1,
        "yarn.nodemanager.resourcemanager.connect.retry-interval.ms": 250,
    }


def _scheduler() -> Properties:
    return {
        "yarn.scheduler.capacity.root.queues": "default",
        "yarn.scheduler.capacity.root.default.capacity": 100,
        "yarn.scheduler.capacity.maximum-am-resource-percent": 0.3,
        "yarn.scheduler.capacity.node-locality-delay": 0,
    }


def _mapreduce(distribution: Distribution, ports: Ports, master: str) -> Properties:
    jvm_flags = " ".join(distribution.container_jvm_flags)
    return {
        "mapreduce.framework.name": "yarn",
        "mapreduce.application.classpath": ",".join(distribution.container_classpath),
        "mapreduce.shuffle.port": ports.shuffle,
        "mapreduce.jobhistory.address": f"{master}:{ports.historyserver}",
        "mapreduce.jobhistory.webapp.address": f"{master}:{ports.historyserver_web}",
        "mapreduce.jobhistory.admin.address": ANY_LOOPBACK_PORT,
        # As admin options, these survive a job that sets its own java.opts.
        "yarn.app.mapreduce.am.admin-command-opts": jvm_flags,
        "mapreduce.admin.map.child.java.opts": jvm_flags,
        "mapreduce.admin.reduce.child.java.opts": jvm_flags,
        # Each task costs a JVM, so split a small input file no further.
        "mapreduce.job.maps": 1,
        "mapreduce.job.reduces": 2,
        # With so few slots, an early reducer or a speculative copy only holds up real work.
        "mapreduce.job.reduce.slowstart.completedmaps": 1.0,
        "mapreduce.map.speculative": False,
        "mapreduce.reduce.speculative": False,
        "mapreduce.map.maxattempts": 2,
        "mapreduce.reduce.maxattempts": 2,
        "mapreduce.client.progressmonitor.pollinterval": 100,
        "mapreduce.client.completion.pollinterval": 100,
        "yarn.app.mapreduce.am.scheduler.heartbeat.interval-ms": 50,
        # These multiply with each other and with the ResourceManager retries.
        "yarn.app.mapreduce.client.max-retries": 2,
        "yarn.app.mapreduce.client-am.ipc.max-retries": 1,
        "yarn.app.mapreduce.am.scheduler.connection.wait.interval-ms": 10000,
    }


def _write_xml(path: Path, properties: Properties) -> None:
    configuration = ElementTree.Element("configuration")
    for name, value in properties.items():
        entry = ElementTree.SubElement(configuration, "property")
        ElementTree.SubElement(entry, "name").text = name
        text = str(value).lower() if isinstance(value, bool) else str(value)
        ElementTree.SubElement(entry, "value").text = text
    ElementTree.indent(configuration)
    ElementTree.ElementTree(configuration).write(path, encoding="utf-8", xml_declaration=True)
