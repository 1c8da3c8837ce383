"""Starts and stops the daemons of a one-node cluster whose whole state is one folder."""

import json
import os
import socket
import subprocess
from collections.abc import Collection, Iterable, Sequence
from dataclasses import asdict, astuple
from pathlib import Path
from typing import Self

from . import network, processes, readiness, settings
from .distribution import Distribution, find_or_install, require_plain_path
from .host import SetupError, cache_dir, exclusive_lock, run_logged, wait_until
from .settings import Ports

# Each daemon, and the program that runs it. A job client that is slow to ask for the final
# status and counters is sent to the history server, and would fail without one.
DAEMONS = {
    "namenode": "hdfs",
    "datanode": "hdfs",
    "resourcemanager": "yarn",
    "nodemanager": "yarn",
    "historyserver": "mapred",
}
GATEWAY = "gateway"
START_SECONDS = 180
MANIFEST = "cluster.json"


class Cluster:
    daemons: Collection[str] = tuple(DAEMONS)

    def __init__(self, directory: Path) -> None:
        self.directory = directory.resolve()
        self.conf_dir = self.directory / "conf"
        self._children: dict[str, subprocess.Popen[bytes]] = {}

    @classmethod
    def current(cls) -> Self:
        """The cluster that HADOOP_CONF_DIR belongs to, or else the default one."""
        conf_dir = os.environ.get("HADOOP_CONF_DIR")
        if conf_dir and (Path(conf_dir).parent / MANIFEST).exists():
            return cls(Path(conf_dir).parent)
        return cls(cache_dir() / "cluster")

    @property
    def ports(self) -> Ports:
        return self._read_manifest()[1]

    def environment(self) -> dict[str, str]:
        distribution, _ = self._read_manifest()
        return {"HADOOP_HOME": str(distribution.home), "HADOOP_CONF_DIR": str(self.conf_dir)}

    def log(self, daemon: str) -> Path:
        return self.directory / "logs" / f"{daemon}.log"

    def pid(self, daemon: str) -> int | None:
        try:
            pid = int(self._pid_file(daemon).read_text())
        except (FileNotFoundError, ValueError):
            return None
        # After a reboot the number may belong to some other process.
        return pid if processes.working_dir(pid) == self._pid_file(daemon).parent else None

    def running(self) -> set[str]:
        return {daemon for daemon in self.daemons if self.pid(daemon)}

    def up(self, *, open_network: bool = False) -> None:
        """Start whatever is not running, and return once the cluster can take a job."""
        require_plain_path(self.directory)
        _require_usable_host()
        with exclusive_lock(self.directory / "up.lock"):
            if not self.running() or self._has_lost_gateway():
                self.down()
                self._configure(open_network)
            already_running = self.running()
            try:
                if not (already_running or open_network):
                    self._launch_gateway()
                self.start("namenode", "resourcemanager", "nodemanager")
                # These sleep for 5 to 10 s if they find no NameNode at the first try.
                self.start("datanode", "historyserver")
            except BaseException:
                self.stop(*(DAEMONS.keys() - already_running))
                if not already_running:
                    self.stop(GATEWAY)
                raise

    def down(self) -> None:
        """Stop everything. HDFS keeps its files for the next `up`."""
        self.stop(*reversed(DAEMONS), GATEWAY)

    def start(self, *daemons: str) -> None:
        for daemon in daemons:
            if not self.pid(daemon):
                self._launch(daemon)
        if not wait_until(lambda: not self._not_ready(daemons), START_SECONDS):
            late = (self._not_ready(daemons) or daemons)[-1]
            raise SetupError(f"{late} was not ready in {START_SECONDS} s: see {self.log(late)}")

    def stop(self, *daemons: str) -> None:
        """Kill the daemons as a crash would: HDFS is journalled, and a clean stop is slow."""
        for daemon in daemons:
            if pid := self.pid(daemon):
                processes.kill(pid)
            if child := self._children.pop(daemon, None):
                child.kill()
                child.wait()
            self._pid_file(daemon).unlink(missing_ok=True)
        if "nodemanager" in daemons:
            while containers := processes.containers_under(self.directory / "containers"):
                for pid in containers:
                    processes.kill(pid)

    def _configure(self, open_network: bool) -> None:
        distribution, ports = find_or_install(), Ports.pick_free()
        for folder in ("logs", "tmp"):
            (self.directory / folder).mkdir(exist_ok=True)
        self._write_settings(distribution, ports, open_network)
        manifest = {
            "hadoop_home": str(distribution.home),
            "java_home": str(distribution.java_home),
            "ports": asdict(ports),
            "has_gateway": not open_network,
        }
        (self.directory / MANIFEST).write_text(json.dumps(manifest, indent=2))
        if not (self.directory / "data/dfs/name/current/VERSION").exists():
            run_logged(
                "formatting HDFS",
                [distribution.program("hdfs"), "namenode", "-format", "-nonInteractive"],
                self.log("format"),
                env=self._daemon_environment(),
            )

    def _write_settings(self, distribution: Distribution, ports: Ports, open_network: bool) -> None:
        files = settings.site_files(self.directory, distribution, ports)
        files = settings.for_one_node(files, open_network)
        settings.write(self.conf_dir, files, self.directory, distribution)

    def _daemon_environment(self) -> dict[str, str]:
        return {**os.environ, **self.environment()}

    def _has_lost_gateway(self) -> bool:
        manifest = json.loads((self.directory / MANIFEST).read_text())
        return bool(manifest.get("has_gateway")) and not self.pid(GATEWAY)

    def _launch_gateway(self) -> None:
        pid_file = self._pid_file(GATEWAY)
        pid_file.parent.mkdir(parents=True, exist_ok=True)
        with self.log(GATEWAY).open("ab") as log:
            gateway = network.start_gateway(astuple(self.ports), pid_file.parent, log)
        self._children[GATEWAY] = gateway
        pid_file.write_text(f"{gateway.pid}\n")

    def _launch(self, daemon: str) -> None:
        distribution, _ = self._read_manifest()
        gateway = self.pid(GATEWAY)
        if self._has_lost_gateway():
            raise SetupError("the cluster's network is down: run `up`")
        entering = network.entering(gateway) if gateway else []
        command = [*entering, str(distribution.program(DAEMONS[daemon])), daemon]
        self._spawn(daemon, command, self._daemon_environment())

    def _spawn(self, daemon: str, command: Sequence[str | Path], env: dict[str, str]) -> None:
        pid_file = self._pid_file(daemon)
        pid_file.parent.mkdir(parents=True, exist_ok=True)
        with self.log(daemon).open("ab") as log:
            self._children[daemon] = subprocess.Popen(
                command,
                cwd=pid_file.parent,
                env=env,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        pid_file.write_text(f"{self._children[daemon].pid}\n")

    def _not_ready(self, daemons: Iterable[str]) -> list[str]:
        for daemon in daemons:
            if not self.pid(daemon):
                raise SetupError(f"{daemon} died: see {self.log(daemon)}")
        return [daemon for daemon in daemons if not self._is_ready(daemon)]

    def _is_ready(self, daemon: str) -> bool:
        listening = processes.listening_ports(self.pid(GATEWAY) or os.getpid())
        return readiness.is_ready(daemon, self.ports, self.running(), listening)

    def _pid_file(self, daemon: str) -> Path:
        return self.directory / "run" / daemon / "pid"

    def _read_manifest(self) -> tuple[Distribution, Ports]:
        try:
            manifest = json.loads((self.directory / MANIFEST).read_text())
        except FileNotFoundError:
            raise SetupError(f"no cluster in {self.directory}: run `up` first") from None
        distribution = Distribution(Path(manifest["hadoop_home"]), Path(manifest["java_home"]))
        return distribution, Ports(**manifest["ports"])


def _require_usable_host() -> None:
    if not processes.PROC.is_dir():
        raise SetupError("the one-node cluster runs on Linux only")
    # Tasks reach their application master by this name, whatever the settings say.
    name = socket.gethostname()
    try:
        socket.gethostbyname(name)
    except OSError:
        raise SetupError(f"the host name {name} does not resolve: add it to /etc/hosts") from None
