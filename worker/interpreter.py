"""Packs the worker's Python for a cluster's nodes, which then need only the same kind of processor.

bin/python       a script that starts bin/interpreter with the system libraries below
lib/pythonX.Y/   the standard library
libraries/       the distributions that the jobs import, and those that they require
system/          the shared libraries that all these link to, with the C library and its loader
"""

import ast
import hashlib
import io
import platform
import re
import shlex
import subprocess
import sys
import sysconfig
import tarfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement

from worker.cluster import ClusterError

# No import names them: mrjob's stand-ins for what Python dropped, and the time zones.
_UNSEEN = ("setuptools", "standard-pipes", "tzdata")
_NOT_STANDARD = re.compile(r"(site|dist)-packages|test|idlelib|tkinter|ensurepip|config-.*")
_NEEDLESS = re.compile(r"^(sitecustomize|_tkinter)\.|\.opt-\d\.pyc$")
_STDLIB = f"{sys.platlibdir}/python{sysconfig.get_config_var('py_version_short')}"
_SCRIPT = """#!/bin/sh
here=$(cd "$(dirname "$0")/.." && pwd -P)
# Another kind of machine may have its own Python at the worker's path.
[ "$(uname -m)" = {machine} ] || exec {executable} "$@"
export PYTHONHOME="$here" PYTHONUTF8=1 PYTHONNOUSERSITE=1
exec "$here/system/{loader}" --library-path "$here/system" "$here/bin/interpreter" "$@"
"""
_SITE = "import site, sys\nsite.addsitedir(sys.prefix + '/libraries')\n"


class Interpreter:
    def __init__(self, code: Iterable[Path]) -> None:
        """With what the Python files among `code` import."""
        sources = (file for file in code if file.suffix == ".py")
        self._distributions = _distributions(frozenset().union(*map(_imports, sources)))
        versions = sorted(f"{each.name} {each.version}" for each in self._distributions)
        facts = [sys.version, sys.executable, platform.machine(), versions]
        digest = hashlib.sha256(repr(facts).encode() + Path(__file__).read_bytes())
        self.name = f"{digest.hexdigest()[:16]}.tar"

    def pack(self, archive: Path) -> None:
        """Uncompressed, since that is quicker on a cluster's network."""
        files = {"bin/interpreter": Path(sys.executable), **dict(_standard_library())}
        for distribution in self._distributions:
            files |= _files_of(distribution)
        loader, linked = _linked_libraries(files)
        for path in sorted(linked):
            files[f"system/{path.name}"] = path
            # Some builds name it by its place beside the interpreter.
            if path.name.startswith("libpython"):
                files[f"lib/{path.name}"] = path
        script = _SCRIPT.format(
            machine=platform.machine(), executable=shlex.quote(sys.executable), loader=loader.name
        )
        written = {"bin/python": script, f"{_STDLIB}/sitecustomize.py": _SITE}
        with tarfile.open(archive, "w", format=tarfile.GNU_FORMAT) as packed:
            for name, path in files.items():
                with path.open("rb") as file:
                    facts = path.stat()
                    # Compiled modules are valid only beside a source of the same time.
                    packed.addfile(_entry(name, facts.st_size, int(facts.st_mtime)), file)
            for name, text in written.items():
                packed.addfile(_entry(name, len(text.encode()), 0), io.BytesIO(text.encode()))


def _entry(name: str, size: int, time: int) -> tarfile.TarInfo:
    entry = tarfile.TarInfo(name)
    entry.size, entry.mtime, entry.mode = size, time, 0o755
    return entry


def _imports(source: Path) -> set[str]:
    found: set[str] = set()
    for node in ast.walk(ast.parse(source.read_bytes())):
        if isinstance(node, ast.Import):
            found.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            found.add(node.module)
    # That package travels with each run, and its distribution requires the whole site.
    return {name.partition(".")[0] for name in found} - {"hadoop"}


@cache
def _distributions(modules: frozenset[str]) -> list[metadata.Distribution]:
    providers = metadata.packages_distributions()
    waiting = [*_UNSEEN, *(name for module in modules for name in providers.get(module, ()))]
    found: dict[str, metadata.Distribution] = {}
    while waiting:
        with suppress(metadata.PackageNotFoundError):
            distribution = metadata.distribution(waiting.pop())
            if distribution.name not in found:
                found[distribution.name] = distribution
                for need in map(Requirement, distribution.requires or ()):
                    if not need.marker or need.marker.evaluate({"extra": ""}):
                        waiting.append(need.name)
    return list(found.values())


def _standard_library() -> Iterator[tuple[str, Path]]:
    root = Path(sysconfig.get_path("stdlib"))
    for top in root.iterdir():
        if not _NOT_STANDARD.fullmatch(top.name):
            for path in top.rglob("*") if top.is_dir() else [top]:
                if path.is_file() and not _NEEDLESS.search(path.name):
                    yield f"{_STDLIB}/{path.relative_to(root)}", path


def _files_of(distribution: metadata.Distribution) -> dict[str, Path]:
    if distribution.files is None:
        raise ClusterError(
            f"{distribution.name} has no list of its files, so it can't be sent to the nodes. "
            "Install it with pip, or set BLOGREC_HADOOP_PYTHON."
        )
    listed = (file for file in distribution.files if not {"..", "tests"} & set(file.parts))
    paths = {f"libraries/{file}": Path(file.locate()) for file in listed}
    return {name: path for name, path in paths.items() if path.is_file()}


def _linked_libraries(files: dict[str, Path]) -> tuple[Path, set[Path]]:
    """The loader, and all the shared libraries that `files` need and don't hold."""
    modules = [path for path in files.values() if path.suffix == ".so"]
    command: list[str | Path] = ["ldd", Path(sys.executable).resolve(), *modules]
    # It fails for a module whose optional library is absent, as importing that one would.
    listing = subprocess.run(command, capture_output=True, text=True, check=False).stdout
    if not (loader := re.search(r"^\t(/\S*/ld[\w.-]+) ", listing, re.MULTILINE)):
        raise ClusterError(
            f"`ldd` can't read {sys.executable}, so it can't be sent to the nodes. "
            "Set BLOGREC_HADOOP_PYTHON."
        )
    held = {path.resolve() for path in files.values()}
    linked = set(map(Path, re.findall(r"(?:\t| => )(/[^=\n]+) \(0x", listing)))
    return Path(loader[1]), {path for path in linked if path.resolve() not in held}
