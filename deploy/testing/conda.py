"""Installs a server from conda-forge when the machine has none."""

import shutil
import sys
from pathlib import Path

from deploy.hadoop.host import SetupError, cache_dir, exclusive_lock, run_logged


def install(program: str, *packages: str) -> Path:
    prefix = cache_dir() / program
    complete = prefix / "complete"
    with exclusive_lock(cache_dir() / f"{program}.lock"):
        if not complete.exists():
            micromamba = shutil.which("micromamba")
            if micromamba is None:
                raise SetupError(f"no suitable {program} on PATH, and no micromamba to install it")
            print(f"Installing {program} in {prefix}", file=sys.stderr)
            shutil.rmtree(prefix, ignore_errors=True)
            channel = ["--override-channels", "--channel", "conda-forge"]
            run_logged(
                f"installing {program}",
                [micromamba, "create", "--yes", "--prefix", prefix, *channel, *packages],
                cache_dir() / f"{program}.log",
            )
            complete.touch()
    return prefix / "bin" / program
