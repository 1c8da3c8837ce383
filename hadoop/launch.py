"""Runs one job in a process of its own: `python -m hadoop.launch REQUEST.json`.

mrjob changes the directory, environment and streams of its process, so it can't share the
worker's. The request names a job, its arguments, a runner and that runner's own options.
Closing standard input stops the job, which is also what happens when the parent is killed.
"""

import atexit
import gc
import json
import logging
import pkgutil
import sys
from pathlib import Path
from typing import Any

from hadoop.reports import report
from hadoop.tether import stop_with_parent


def launch(job: str, arguments: list[str], runner: str, options: dict[str, Any]) -> None:
    runner_class = pkgutil.resolve_name(runner)
    stop_with_parent(runner_class.abort)
    mrjob_options = pkgutil.resolve_name(job)(arguments)._runner_kwargs()
    with runner_class(**options, **mrjob_options) as running:
        running.run()
        report(counters=running.counters())


if __name__ == "__main__":
    # As in blogrec.__main__: collecting while modules load, and at exit, is time lost.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    # In a task, mrjob makes sys.stderr a binary file, to which no warning can be written.
    logging.captureWarnings(True)
    try:
        launch(**json.loads(Path(sys.argv[1]).read_bytes()))
    except Exception as error:
        report(error=f"{type(error).__name__}: {error}"[:1000])
        raise
