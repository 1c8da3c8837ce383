"""Run a real one-node Hadoop cluster.

Hadoop comes from HADOOP_HOME if that is set. Otherwise it is assembled from Maven Central's jars
in BLOGREC_TOOLS_DIR (default: ~/.cache/blogrec). To use the cluster from a shell:

    python -m deploy.hadoop up && eval "$(python -m deploy.hadoop env)"
"""

import argparse
import sys
from pathlib import Path

from .cluster import DAEMONS, Cluster
from .distribution import find_or_install
from .host import LOOPBACK, SetupError
from .settings import shell_exports

ACTIONS = {
    "install": "fetch Hadoop without starting it, and print its folder",
    "up": "start the cluster and wait until it can take a job",
    "down": "stop the cluster, keeping the files in HDFS",
    "status": "list the daemons; exit with 1 unless all are running",
    "env": "print HADOOP_HOME and HADOOP_CONF_DIR as shell exports",
    "start": "start one daemon again and wait for it",
    "stop": "kill one daemon",
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="python -m deploy.hadoop",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    actions = parser.add_subparsers(dest="action", required=True)
    for name, summary in ACTIONS.items():
        action = actions.add_parser(name, help=summary, description=summary)
        action.add_argument(
            "--dir",
            type=Path,
            help="the cluster's settings, data and logs (default: the cluster that "
            "HADOOP_CONF_DIR belongs to, or else BLOGREC_TOOLS_DIR/cluster)",
        )
        if name == "up":
            action.add_argument(
                "--open-network",
                action="store_true",
                help="make no private network, so that some ports are open on every interface",
            )
        if name in ("start", "stop"):
            action.add_argument("daemon", choices=list(DAEMONS))
    return parser.parse_args()


def print_status(cluster: Cluster) -> None:
    for daemon in DAEMONS:
        if pid := cluster.pid(daemon):
            page = ""
            if daemon == "resourcemanager":
                page = f"  http://{LOOPBACK}:{cluster.ports.resourcemanager_web}/"
            print(f"{daemon:<16} running  pid {pid}{page}")
        else:
            print(f"{daemon:<16} stopped")


def main() -> int:
    arguments = parse_arguments()
    cluster = Cluster(arguments.dir) if arguments.dir else Cluster.current()
    match arguments.action:
        case "install":
            print(find_or_install().home)
        case "up":
            cluster.up(open_network=arguments.open_network)
            print_status(cluster)
        case "down":
            cluster.down()
        case "status":
            print_status(cluster)
            return 0 if cluster.running() == set(DAEMONS) else 1
        case "env":
            print(shell_exports(cluster.environment()), end="")
        case "start":
            cluster.start(arguments.daemon)
        case "stop":
            cluster.stop(arguments.daemon)
    return 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (SetupError, OSError) as error:
        sys.exit(f"error: {error}")
