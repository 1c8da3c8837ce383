"""What a cluster's node runs: `python -m hadoop.task MODULE:CLASS --mapper|--reducer ...`."""

import pkgutil
import sys

if __name__ == "__main__":
    pkgutil.resolve_name(sys.argv[1])(sys.argv[2:]).execute()
