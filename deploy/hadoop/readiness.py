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
            return getattr(ports, daemon) in listening and _hdfs_is_writable(ports)
        case "resourcemanager" | "nodemanager":
            if not {"resourcemanager", "nodemanager"} <= running:
                # A NodeManager may block at start until it has a ResourceManager.
                return daemon == "nodemanager" or ports.resourcemanager in listening
            return getattr(ports, daemon) in listening and _yarn_has_a_node(ports)
        case _:
            return ports.historyserver in listening


def _hdfs_is_writable(ports: Ports) -> bool:
    state = _metrics(ports.namenode_web, "service=NameNode,name=FSNamesystemState")
    return state.get("FSState") == "Operational" and bool(state.get("CapacityRemaining"))


def _yarn_has_a_node(ports: Ports) -> bool:
    state = _metrics(ports.resourcemanager_web, "service=ResourceManager,name=ClusterMetrics")
    return bool(state.get("NumActiveNMs"))


def _metrics(port: int, bean: str) -> dict[str, Any]:
    # http.client, because urllib would send the request to a configured proxy.
    with closing(http.client.HTTPConnection(LOOPBACK, port, timeout=5)) as connection:
        try:
            connection.request("GET", f"/jmx?qry=Hadoop:{bean}")
            return dict(json.load(connection.getresponse())["beans"][0])
        except (OSError, http.client.HTTPException, ValueError, LookupError):
            return {}
