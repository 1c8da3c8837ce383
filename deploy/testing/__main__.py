"""Run a command against real, throwaway servers, and return its exit status.

With --hadoop, the servers and the command share a private network with no way out, and the
cluster has two nodes that see neither this Python nor the checkout.
"""

import argparse
import os
import shutil
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

from deploy.hadoop import distribution
from deploy.hadoop.host import SetupError

from . import MySQL, Redis, command, namespace
from .hadoop import TwoNodeCluster
from .mysql import StockMySQL
from .server import Server


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="python -m deploy.testing",
        usage="%(prog)s [--mysql | --stock-mysql] [--redis] [--hadoop] -- COMMAND...",
        description=__doc__,
    )
    parser.add_argument("--mysql", action="store_true", help="sets DATABASE_URL; tuned for tests")
    parser.add_argument("--stock-mysql", action="store_true", help="untuned, for benchmarks")
    parser.add_argument("--redis", action="store_true", help="sets REDIS_URL")
    parser.add_argument("--hadoop", action="store_true", help="sets HADOOP_HOME, HADOOP_CONF_DIR")
    parser.add_argument("command", nargs="+", metavar="COMMAND")
    return parser.parse_args()


def run_with_servers(
    arguments: argparse.Namespace, servers: dict[str, type[Server]], folder: Path
) -> int:
    environment = dict(os.environ)
    with ExitStack() as cleanup:
        try:
            for variable, server_class in servers.items():
                server = server_class(folder / server_class.name)
                # The data is about to be deleted, so a clean shutdown would only cost time.
                cleanup.callback(server.kill)
                server.start()
                environment[variable] = server.url
            if arguments.hadoop:
                cluster = TwoNodeCluster(folder / "hadoop")
                cleanup.callback(cluster.down)
                cluster.up()
                environment.update(cluster.environment())
            return command.run(arguments.command, environment)
        finally:
            command.ignore_signals()


def main() -> int:
    arguments = parse_arguments()
    servers: dict[str, type[Server]] = {}
    if arguments.mysql or arguments.stock_mysql:
        servers["DATABASE_URL"] = StockMySQL if arguments.stock_mysql else MySQL
    if arguments.redis:
        servers["REDIS_URL"] = Redis

    command.raise_on_signals()
    # Downloads come first, while there is still a network.
    for server_class in servers.values():
        server_class.find_or_install()
    if arguments.hadoop:
        distribution.find_or_install()
        namespace.enter()

    folder = Path(tempfile.mkdtemp(prefix="blogrec-servers-"))
    try:
        status = run_with_servers(arguments, servers, folder)
    except command.Interrupted:
        shutil.rmtree(folder, ignore_errors=True)
        raise
    # After a SetupError the folder stays, because the message points to a log in it.
    shutil.rmtree(folder, ignore_errors=True)
    return status


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (SetupError, OSError) as error:
        sys.exit(f"error: {error}")
    except command.Interrupted as interruption:
        sys.exit(128 + interruption.signal_number)
