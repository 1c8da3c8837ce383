"""`backup` and `restore` beside SQLite's own text dump and load: python -m benchmarks.backup"""

import argparse
import os
import sys
import tempfile
from pathlib import Path

from benchmarks.generated import write_events
from benchmarks.measure import blogrec, measure, scratch_site

_DUMP = "import sqlite3, sys; sys.stdout.writelines(sqlite3.connect(sys.argv[1]).iterdump())"
_LOAD = "import sqlite3, sys; sqlite3.connect(sys.argv[1]).executescript(open(sys.argv[2]).read())"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--events", type=int, default=1_000_000)
    events = parser.parse_args().events
    mysql_url = os.environ.pop("DATABASE_URL", None)
    with tempfile.TemporaryDirectory() as name, scratch_site() as home:
        folder = Path(name)
        archive, dump = folder / "site.zip", folder / "dump.sql"
        write_events(folder / "events.csv", events, users=events // 10, posts=events // 50)
        blogrec("import_events", folder / "events.csv", "--create-posts")
        print("backup:", blogrec("backup", archive), f"({archive.stat().st_size / 2**20:.0f} MB)")
        print("SQL dump:", measure([sys.executable, "-c", _DUMP, home / "blogrec.sqlite3"], dump))
        with scratch_site():
            print("restore:", blogrec("restore", archive))
        print("SQL load:", measure([sys.executable, "-c", _LOAD, folder / "peer.sqlite3", dump]))
        if mysql_url:
            os.environ["DATABASE_URL"] = mysql_url
            with scratch_site():
                print("restore into MySQL:", blogrec("restore", archive))
                print("backup from MySQL:", blogrec("backup", folder / "mysql.zip"))


if __name__ == "__main__":
    main()
