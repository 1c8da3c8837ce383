"""Virtual environments with other versions of blogrec, its libraries or Python."""

import io
import subprocess
import sys
import tarfile
from pathlib import Path

from deploy.hadoop.host import SetupError

ROOT = Path(__file__).parents[2]


def create(folder: Path, *install: str | Path, python: str | Path = sys.executable) -> Path:
    """Give `install` to uv, which unlike pip can choose the lowest versions. Returns `bin`."""
    uv = [sys.executable, "-m", "uv", "--quiet", "--no-python-downloads", "--system-certs"]
    _run(*uv, "venv", "--python", python, folder)
    _run(*uv, "pip", "install", "--python", folder, *install)
    return folder / "bin"


def unpack_commit(commit: str, folder: Path) -> Path:
    """Needs a clone with its history."""
    archive = _run("git", "-C", ROOT, "archive", commit)
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder, filter="data")
    return folder


def _run(*command: str | Path) -> bytes:
    finished = subprocess.run(command, capture_output=True, check=False)
    if finished.returncode != 0:
        raise SetupError(f"{' '.join(map(str, command))} failed:\n{finished.stderr.decode()}")
    return finished.stdout
