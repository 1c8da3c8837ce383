"""Runs a job's own mappers and reducers in this process, on blocks."""

import tempfile
from pathlib import Path

import numpy as np

from hadoop.blocks import write_blocks
from hadoop.parts import read_parts


def event_block(rows):
    """From (user, post, kind[, time]) rows."""
    table = np.array(sorted(rows), np.int64)
    return dict(zip(["user", "post", "kind", "time"], table.T, strict=False))


def run_on_blocks(job_class, blocks, output=None, **options):
    with tempfile.TemporaryDirectory() as scratch:
        source, output = Path(scratch, "input"), output or Path(scratch, "output")
        write_blocks(source, blocks)
        flags = [f"--{name}={value}" for name, value in options.items()]
        job = job_class(["--no-conf", f"--output-dir={output}", *flags, str(source)])
        with job.sandbox().make_runner() as runner:
            runner.run()
        return dict(read_parts(output))
