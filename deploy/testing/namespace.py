"""Moves this program into a private network, which it shares with the cluster under test."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from deploy.hadoop.host import SetupError
from deploy.hadoop.network import set_up_loopback

# Holds the id of the namespace that was left, so a stray value can't rename the real host.
OUTER_NAMESPACE = "DEPLOY_TESTING_OUTER_NAMESPACE"
SYSTEM_PATH = "/usr/sbin:/usr/bin:/sbin:/bin"


def enter() -> None:
    """Run this program again under `unshare`. Returns only in that second run."""
    current = str(Path("/proc/self/ns/uts").readlink())
    outer = os.environ.pop(OUTER_NAMESPACE, "")
    if outer.startswith("uts:[") and outer != current:
        set_up_loopback()
        return

    for program, package in (("unshare", "util-linux"), ("ip", "iproute2")):
        if shutil.which(program, path=SYSTEM_PATH) is None:
            raise SetupError(f"no {program} in {SYSTEM_PATH}: install {package}")
    unshare = ["unshare", "-n", "-u", *([] if os.geteuid() == 0 else ["-r"])]
    trial = subprocess.run([*unshare, "true"], capture_output=True, text=True, check=False)
    if trial.returncode != 0:
        raise SetupError(f"cannot make a network namespace: {trial.stderr.strip()}")
    command = [*unshare, sys.executable, *sys.orig_argv[1:]]
    os.execvpe("unshare", command, {**os.environ, OUTER_NAMESPACE: current})
