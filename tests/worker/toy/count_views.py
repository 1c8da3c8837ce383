"""Small MapReduce jobs for the pipeline's tests. They fail in whichever way they are told to."""

import os
import re
import signal
import socket
import time
import warnings
from pathlib import Path

import numpy as np
from mrjob.step import MRStep

import hadoop
from hadoop.base import BlockJob


class CountViews(BlockJob):
    """Blocks of viewed post ids -> post id, views."""

    def configure_args(self):
        super().configure_args()
        self.add_passthru_arg("--fault", default="")
        self.add_passthru_arg("--marker", help="a file that a hanging task writes its pid to")

    def mapper(self, _, block):
        if self.options.fault == "raise":
            raise ValueError("the kernel is broken")
        if self.options.fault == "warn":
            warnings.warn("the kernel is 吃力", stacklevel=1)
        if self.options.fault == "kill":
            os.kill(os.getpid(), signal.SIGKILL)
        if self.options.fault == "hang":
            if "CONTAINER_ID" in os.environ:
                # A node shares no file with the test, which looks for this process instead.
                os.execve("/bin/sleep", ["sleep", "300"], {"HANGING": self.options.marker})
            Path(self.options.marker).write_text(str(os.getpid()))
            time.sleep(300)
        for post, views in zip(*np.unique(block["post"], return_counts=True), strict=True):
            yield int(post), {"views": np.array([views])}

    def reducer(self, post, blocks):
        yield post, sum(int(block["views"][0]) for block in blocks)


class DescribeFiles(CountViews):
    """Whole files -> file name, what the task found."""

    def steps(self):
        return [MRStep(mapper_raw=self.describe)]

    def configure_args(self):
        super().configure_args()
        self.add_passthru_arg("--words", help="a shipped folder")
        self.add_passthru_arg("--look-for", default="", help="paths, between colons")

    def describe(self, path, uri):
        if self.options.fault == "grow":
            _hold_memory()
        elif self.options.fault:
            yield from self.mapper(None, None)
        mapped = Path("/proc/self/maps").read_text() if "CONTAINER_ID" in os.environ else ""
        yield (
            uri.rpartition("/")[2],
            {
                "content": Path(path).read_bytes().hex(),
                "word": (Path(self.options.words) / "inner/word.txt").read_text(),
                "code": str(Path(hadoop.__file__).resolve().parent.parent),
                "environment": os.environ.get("FROM_ARCHIVE"),
                "host": socket.gethostname(),
                "sees": [
                    p for p in self.options.look_for.split(":") if p and _has_content(Path(p))
                ],
                "libraries": sorted(set(re.findall(r"/\S+\.so\b\S*", mapped))),
                "interfaces": sorted(name for _, name in socket.if_nameindex()),
                "memory": os.environ.get("mapreduce_map_memory_mb"),  # noqa: SIM112
            },
        )


def _has_content(path):
    return path.is_file() or (path.is_dir() and any(path.iterdir()))


def _hold_memory():
    """1,100 MB; in a container that has no room for that, until YARN notices."""
    held = np.ones(1100 * 2**20, np.uint8)
    if int(os.environ["mapreduce_map_memory_mb"]) * 2**20 < held.size:  # noqa: SIM112
        time.sleep(60)
