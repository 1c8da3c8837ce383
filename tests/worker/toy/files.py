"""A job whose input is whole files outside its workspace."""

from blogrec.core.registry import Job, Plan, Stage
from hadoop.parts import read_parts

# Neither text nor the gzip that its name promises: it must arrive untouched.
BINARY = bytes(range(256)) + b"\r\n\t\n"


class Files(Job):
    name = "files"
    interval = 3600
    fault = keep_in_hdfs = look_for = ""
    memory_mb = Stage.memory_mb

    def __init__(self, folder):
        self.shards, self.words = folder / "my shards", folder / "my words"
        self.shards.mkdir()
        (self.shards / "a.log.gz").write_bytes(BINARY)
        (self.shards / "b.txt").write_bytes(b"one\ntwo")
        (self.words / "inner").mkdir(parents=True)
        (self.words / "inner/word.txt").write_text("shipped")
        self.found = {}

    def export(self, run, workspace, algorithm):
        stage = Stage(
            "describe",
            "tests.worker.toy.count_views:DescribeFiles",
            [self.shards],
            {"fault": self.fault, "look-for": self.look_for},
            shipped={"words": self.words},
            whole_files=True,
            keep_in_hdfs=self.keep_in_hdfs,
            memory_mb=self.memory_mb,
        )
        return Plan([stage], len(stage.input_files()))

    def load(self, run, workspace):
        self.found = dict(read_parts(workspace.output("describe")))
        return len(self.found)

    def discard(self, keep):
        pass

    def contents(self):
        return {name: bytes.fromhex(facts["content"]) for name, facts in self.found.items()}
