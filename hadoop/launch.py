"""Runs one job in a process of its own: `python -m hadoop.launch MODULE:CLASS [mrjob options]`.

mrjob changes the directory, environment and streams of its process, so it can't share the
worker's. The last line printed holds the counters. Closing standard input stops the job,
which is also what happens when the parent is killed.
"""

import json
import logging
import os
import pkgutil
import signal
import sys
import threading

COUNTERS_PREFIX = "counters: "


def _stop_with_parent() -> None:
    while os.read(0, 1):
        pass
    os.killpg(0, signal.SIGKILL)


def main(job_class: str, *arguments: str) -> None:
    threading.Thread(target=_stop_with_parent, daemon=True).start()
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    with pkgutil.resolve_name(job_class)(list(arguments)).make_runner() as runner:
        runner.run()
        counters = runner.counters()
    print(COUNTERS_PREFIX + json.dumps(counters))


if __name__ == "__main__":
    main(*sys.argv[1:])
