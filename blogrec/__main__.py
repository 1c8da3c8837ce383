"""The `blogrec` command, which is also manage.py."""

import atexit
import gc
import os
import sys

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line


def main() -> None:
    # Collecting while modules load, and again at exit, takes a fifth of a short command's time.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "blogrec.settings")
    try:
        # Django would swallow a bad setting here and answer "Unknown command".
        __import__(os.environ["DJANGO_SETTINGS_MODULE"])
        execute_from_command_line(sys.argv)
    except ImproperlyConfigured as error:
        sys.exit(f"Bad setting: {error}")


if __name__ == "__main__":
    main()
