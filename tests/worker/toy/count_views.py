"""Small MapReduce jobs for the pipeline's tests. They fail in whichever way they are told to."""

import os
import signal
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

    def describe(self, path, uri):
        if self.options.fault:
            yield from self.mapper(None, None)
        yield (
            uri.rpartition("/")[2],
            {
                "content": Path(path).read_bytes().hex(),
                "word": (Path(self.options.words) / "inner/word.txt").read_text(),
                "code": str(Path(hadoop.__file__).resolve().parent.parent),
                "environment": os.environ.get("FROM_ARCHIVE"),
            },
        )
