"""One run's files in HDFS. Every call starts a JVM, so files move in as few as can be.

ROOT/JOB/runs/RUN/    input, code and output, removed when the run ends
ROOT/JOB/files/KEY/   a whole file from outside the workspace, kept while runs read it
ROOT/python/KEY.tar   the worker's Python
"""

import hashlib
import re
import secrets
import shutil
from collections.abc import Collection, Iterable
from itertools import count
from pathlib import Path

from django.conf import settings

from blogrec.core.models import Run
from blogrec.core.registry import Workspace
from hadoop.task import WHOLE_SUFFIX, pack_whole_file
from worker.cluster import ClusterError, Refused, call, hdfs
from worker.interpreter import Interpreter
from worker.stages import file_version

# The settings' defaults. Only the superuser can make them; others get the same in their home.
_MAY_MOVE_HOME = ("/blogrec", "/ana/phone")
# Spares this process's later runs the refusal.
_moved: dict[str, str] = {}
# During an upgrade, workers differ.
_PYTHONS_KEPT = 3


def hdfs_uri(path: str) -> str:
    return (path if "://" in path else f"hdfs:///{path.lstrip('/')}").rstrip("/")


class RunFiles:
    def __init__(self, run: Run, workspace: Workspace) -> None:
        self._run, self._root = run, hdfs_uri(settings.HADOOP_ROOT)
        # A restored database hands out ids again.
        self._name = f"{run.pk}-{secrets.token_hex(3)}"
        self._batches = (workspace.scratch / f"upload/{number}" for number in count())
        self._uris: dict[Path, str] = {}
        self._whole: dict[Path, str] = {}
        self._outputs: dict[str, str] = {}
        self._kept: set[str] | None = None
        self._used: set[str] = set()

    @property
    def folder(self) -> str:
        return f"{self._runs}/{self._name}"

    @property
    def _runs(self) -> str:
        return f"{self._root}/{self._run.job}/runs"

    @property
    def _files(self) -> str:
        return f"{self._root}/{self._run.job}/files"

    def create(self) -> None:
        root = settings.HADOOP_ROOT
        try:
            self._create_under(_moved.get(root, root))
        except Refused as refusal:
            if root not in _MAY_MOVE_HOME:
                raise
            home = f"/user/{refusal.user}{root}"
            self._create_under(home)
            _moved[root] = home

    def _create_under(self, root: str) -> None:
        self._root = hdfs_uri(root)
        # Closed to other users, since the input holds readers' events.
        private = "-Dfs.permissions.umask-mode=077"
        hdfs(private, "-mkdir", "-p", f"{self.folder}/output", self._files, f"{self._root}/python")

    def uri(self, path: Path) -> str | None:
        for folder in (path, *path.parents):
            if known := self._uris.get(folder):
                return "/".join([known, *path.relative_to(folder).parts])
        return None

    def whole_uri(self, file: Path) -> str:
        return self._whole[file]

    def new_output(self, stage: str) -> str:
        """For each try, since the tasks of a killed one may still be writing."""
        self._outputs[stage] = f"{self.folder}/output/{stage}-{secrets.token_hex(3)}"
        return self._outputs[stage]

    def upload(self, paths: Iterable[Path], whole: Iterable[Path] = ()) -> None:
        """Files and folders, and files for `mapper_raw`, for this run alone."""
        batch = next(self._batches)
        names = (f"{batch.name}/{number}" for number in count())
        for path in paths:
            if not self.uri(path):
                name = f"{next(names)}/{_plain_name(path)}"
                _place(batch.parent / name).symlink_to(path)
                self._uris[path] = f"{self.folder}/{name}"
        for file in whole:
            if file not in self._whole:
                name = f"{next(names)}/{_plain_name(file)}{WHOLE_SUFFIX}"
                pack_whole_file(file, _place(batch.parent / name))
                self._whole[file] = f"{self.folder}/{name}"
        _put(batch, self.folder, "-d")

    def upload_lasting(self, files: Collection[Path], whole: bool = False) -> None:
        """Files that later runs will read too; only those that HDFS lacks are sent."""
        if files and self._kept is None:
            listed = hdfs("-ls", "-R", "-C", self._files)
            self._kept = set(re.findall(r"/files/([0-9a-f]{16}/\S+)$", listed, re.MULTILINE))
        batch, suffix = next(self._batches) / "files", WHOLE_SUFFIX if whole else ""
        for file in files:
            key = hashlib.sha256(f"{file_version(file)}{suffix}".encode()).hexdigest()[:16]
            name = f"{key}/{_plain_name(file)}{suffix}"
            # An upload that was cut short has another name.
            if name not in self._used and name not in (self._kept or ()):
                if whole:
                    pack_whole_file(file, _place(batch / name))
                else:
                    _place(batch / name).symlink_to(file)
            self._used.add(name)
            (self._whole if whole else self._uris)[file] = f"{self._files}/{name}"
        _put(batch, self._files.removesuffix("/files"), "-f")

    def upload_python(self, interpreter: Interpreter) -> str:
        """Once for all jobs. Its URI stays the same, so each node unpacks it once too."""
        folder = f"{self._root}/python"
        newest_first = re.findall(r"/python/(\w+\.tar)$", hdfs("-ls", "-C", "-t", folder), re.M)
        uri = f"{folder}/{interpreter.name}"
        if interpreter.name not in newest_first:
            batch = next(self._batches)
            interpreter.pack(_place(batch / interpreter.name))
            _put(batch, self.folder, "-d")
            try:
                hdfs("-mv", f"{self.folder}/{batch.name}/{interpreter.name}", uri)
            except ClusterError:
                # Another job may have been quicker.
                hdfs("-stat", uri)
            if old := newest_first[_PYTHONS_KEPT - 1 :]:
                hdfs("-rm", "-f", "-skipTrash", *(f"{folder}/{name}" for name in old))
        return uri

    def fetch(self, stage: str, folder: Path) -> None:
        _transfer("-get", f"{self._outputs[stage]}/part-*", folder.as_uri())
        # A cluster can forbid jobs to turn compression off. Hadoop alone knows all its codecs.
        compressed = sorted(folder.glob("part-*.*"))
        for part in compressed:
            text = ("fs", "-text", f"{self._outputs[stage]}/{part.name}")
            call("hadoop", *text, seconds=_transfer_seconds(), into=part.with_suffix(""))
            part.unlink()
        if not compressed:
            self._uris[folder] = self._outputs[stage]

    def keep(self, stage: str, path: str) -> None:
        """Replace the part files in a folder, and nothing else that a user keeps there."""
        output = self._outputs.get(stage)
        try:
            _replace_parts(hdfs_uri(path if _is_absolute(path) else f"{self._root}/{path}"), output)
        except Refused:
            if path not in _MAY_MOVE_HOME:
                raise
        else:
            if output or path not in _MAY_MOVE_HOME:
                return
        # Hadoop starts a relative path at the user's home.
        _replace_parts(path.lstrip("/"), output)

    def remove(self, leftovers: bool) -> None:
        """With `leftovers`, also what killed runs left and the files that are no longer read."""
        doomed = [self.folder]
        if leftovers and not self._used:
            doomed = [self._runs, self._files]
        elif leftovers:
            keys = {_key(name) for name in self._kept or ()} - set(map(_key, self._used))
            doomed = [self._runs, *(f"{self._files}/{key}" for key in sorted(keys))]
        hdfs("-rm", "-r", "-f", "-skipTrash", *doomed)


def _replace_parts(target: str, output: str | None) -> None:
    if output:
        hdfs("-mkdir", "-p", target)
    hdfs("-rm", "-f", "-skipTrash", f"{target}/_SUCCESS", f"{target}/part-*")
    if output:
        hdfs("-mv", f"{output}/part-*", f"{output}/_SUCCESS", target)


def _put(batch: Path, target: str, option: str) -> None:
    if batch.exists():
        _transfer("-put", option, batch.as_uri(), target)
        shutil.rmtree(batch)


def _transfer(*arguments: str) -> None:
    hdfs(*arguments, seconds=_transfer_seconds())


def _transfer_seconds() -> int:
    return int(settings.JOB_TIMEOUT) + 60


def _is_absolute(path: str) -> bool:
    return path.startswith("/") or "://" in path


def _key(name: str) -> str:
    return name.partition("/")[0]


def _plain_name(path: Path) -> str:
    """Hadoop reads names as globs, lists and URIs, and skips those that start with _ or a dot."""
    return re.sub(r"[^A-Za-z0-9_.=+-]", "_", path.name).lstrip("_.") or "file"


def _place(file: Path) -> Path:
    file.parent.mkdir(parents=True, exist_ok=True)
    return file
