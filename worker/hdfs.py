"""One run's files in HDFS. Every call starts a JVM, so files move in as few as can be.

ROOT/JOB/runs/RUN/    input, code and output, removed when the run ends
ROOT/JOB/files/KEY/   a whole file from outside the workspace, kept while runs read it
"""

import hashlib
import re
import secrets
from collections.abc import Collection, Iterable
from pathlib import Path

from django.conf import settings

from blogrec.core.models import Run
from blogrec.core.registry import Workspace
from worker.cluster import hdfs
from worker.stages import file_version


def hdfs_uri(path: str) -> str:
    """Of a path that is a URI already, absolute, or relative to the root."""
    if not path.startswith("/") and "://" not in path:
        path = f"{settings.HADOOP_ROOT.rstrip('/')}/{path}"
    return (path if "://" in path else f"hdfs:///{path.lstrip('/')}").rstrip("/")


class RunFiles:
    def __init__(self, run: Run, workspace: Workspace) -> None:
        self._runs, self._files = hdfs_uri(f"{run.job}/runs"), hdfs_uri(f"{run.job}/files")
        # A restored database hands out ids again.
        self.folder = f"{self._runs}/{run.pk}-{secrets.token_hex(3)}"
        self._links = workspace.scratch / "upload"
        self._uris: dict[Path, str] = {}
        self._kept: set[str] | None = None
        self._used: set[str] = set()

    def create(self) -> None:
        hdfs("-mkdir", "-p", f"{self.folder}/output", self._files)

    def uri(self, path: Path) -> str | None:
        for folder in (path, *path.parents):
            if known := self._uris.get(folder):
                return "/".join([known, *path.relative_to(folder).parts])
        return None

    def output(self, stage: str) -> str:
        return f"{self.folder}/output/{stage}"

    def upload(self, paths: Iterable[Path]) -> None:
        """Files and folders, for this run alone."""
        batch = self._links / f"input-{len(self._uris)}"
        for path in paths:
            if not self.uri(path):
                name = f"{len(self._uris)}/{_plain_name(path)}"
                _link(batch / name, path)
                self._uris[path] = f"{self.folder}/{batch.name}/{name}"
        if batch.exists():
            _transfer("-put", "-d", batch.as_uri(), self.folder)

    def upload_lasting(self, files: Collection[Path]) -> None:
        """Files that later runs will read too; only those that HDFS lacks are sent."""
        if files and self._kept is None:
            listed = hdfs("-ls", "-R", "-C", self._files)
            self._kept = set(re.findall(r"/files/([0-9a-f]{16}/\S+)$", listed, re.MULTILINE))
        batch = self._links / f"files-{len(self._uris)}" / "files"
        for file in files:
            key = hashlib.sha256(file_version(file).encode()).hexdigest()[:16]
            name = f"{key}/{_plain_name(file)}"
            # An upload that was cut short has another name.
            if name not in self._used and name not in (self._kept or ()):
                _link(batch / name, file)
            self._used.add(name)
            self._uris[file] = f"{self._files}/{name}"
        if batch.exists():
            _transfer("-put", "-f", batch.as_uri(), self._files.removesuffix("/files"))

    def fetch(self, stage: str, folder: Path) -> None:
        _transfer("-get", f"{self.output(stage)}/part-*", folder.as_uri())
        self._uris[folder] = self.output(stage)

    def keep(self, stage: str, path: str, has_output: bool) -> None:
        """Replace the part files in a folder, and nothing else that a user keeps there."""
        target = hdfs_uri(path)
        hdfs("-mkdir", "-p", target)
        hdfs("-rm", "-f", "-skipTrash", f"{target}/_SUCCESS", f"{target}/part-*")
        if has_output:
            hdfs("-mv", f"{self.output(stage)}/part-*", f"{self.output(stage)}/_SUCCESS", target)

    def remove(self, leftovers: bool) -> None:
        """With `leftovers`, also what killed runs left and the files that are no longer read."""
        doomed = [self.folder]
        if leftovers and not self._used:
            doomed = [self._runs, self._files]
        elif leftovers:
            keys = {_key(name) for name in self._kept or ()} - set(map(_key, self._used))
            doomed = [self._runs, *(f"{self._files}/{key}" for key in sorted(keys))]
        hdfs("-rm", "-r", "-f", "-skipTrash", *doomed)


def _transfer(*arguments: str) -> None:
    hdfs(*arguments, seconds=settings.JOB_TIMEOUT + 60)


def _key(name: str) -> str:
    return name.partition("/")[0]


def _plain_name(path: Path) -> str:
    """Hadoop reads names as globs, lists and URIs, and skips those that start with _ or a dot."""
    return re.sub(r"[^A-Za-z0-9_.=+-]", "_", path.name).lstrip("_.") or "file"


def _link(link: Path, target: Path) -> None:
    link.parent.mkdir(parents=True, exist_ok=True)
    link.symlink_to(target)
