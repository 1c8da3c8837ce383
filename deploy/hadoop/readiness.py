"""Asks each daemon whether it can do its part of a job yet."""

import http.client
import json
from contextlib import closing
from typing import Any

from .host import LOOPBACK
from .settings import Ports


def is_ready(daemon: str, ports: Ports, running: set[str], listening: set[int]) -> bool:
    """A master counts as ready once its worker, if that is running, has joined it."""
    match daemon:
        case "namenode" | "datanode":
            if not {"namenode", "datanode"} <= running:
                return getattr(ports, daemon) in listening
            return getattr(ports, daemon) in listening and hdfs_is_writable(LOOPBACK, ports, 1)
        case "resourcemanager" | "nodemanager":
            if not {"resourcemanager", "nodemanager"} <= running:
                # A NodeManager may block at start until it has a ResourceManager.
                return daemon == "nodemanager" or ports.resourcemanager in listening
            return getattr(ports, daemon) in listening and yarn_has_nodes(LOOPBACK, ports, 1)
        case _:
            return ports.historyserver in listening


def hdfs_is_writable(master: str, ports: Ports, nodes: int) -> bool:
    state = _metrics(master, ports.namenode_web, "service=NameNode,name=FSNamesystemState")
    has_room = state.get("CapacityRemaining") and state["NumLiveDataNodes"] >= nodes
    return state.get("FSState") == "Operational" and bool(has_room)


def yarn_has_nodes(master: str, ports: Ports, nodes: int) -> bool:
    state = _metrics(
        master, ports.resourcemanager_web, "service=ResourceManager,name=ClusterMetrics"
    )
    return bool(state.get("NumActiveNMs", 0) >= nodes)


def _metrics(host: str, port: int, bean: str) -> dict[str, Any]:
    # http.client, because urllib would send the request to a configured proxy.
    with closing(http.client.HTTPConnection(host, port, timeout=5)) as connection:
        try:
            connection.request("GET", f"/jmx?qry=Hadoop:{bean}")
            return dict(json.load(connection.getresponse())["beans"][0])
        except (OSError, http.client.HTTPException, ValueError, LookupError):
            return {}
