"""The `blogrec` command, which is also manage.py."""

import os
import sys

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "blogrec.settings")
    try:
        # Django would swallow a bad setting here and answer "Unknown command".
        __import__(os.environ["DJANGO_SETTINGS_MODULE"])
        execute_from_command_line(sys.argv)
    except ImproperlyConfigured as error:
        sys.exit(f"Bad setting: {error}")


if __name__ == "__main__":
    main()
