"""Ties a process group to its parent: `python -m hadoop.tether COMMAND...`.

The parent holds the other end of standard input, so that closes however the parent ends.
"""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable


def stop_with_parent(last_act: Callable[[], None] = lambda: None) -> None:
    def watch() -> None:
        while os.read(0, 1):
            pass
        try:
            last_act()
        finally:
            os.killpg(0, signal.SIGKILL)

    threading.Thread(target=watch, daemon=True).start()


if __name__ == "__main__":
    stop_with_parent()
    sys.exit(subprocess.call(sys.argv[1:], stdin=subprocess.DEVNULL))
