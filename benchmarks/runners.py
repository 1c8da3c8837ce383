"""item-cf on each database, step by step:

python -m deploy.testing --stock-mysql -- python -m benchmarks.runners [--events N]
"""

import argparse
import json
import os
import sys
from pathlib import Path

from benchmarks.generated import write_events
from benchmarks.measure import blogrec, report, scratch_site

_LAST_RUN = "import json; print(json.dumps(Run.objects.first().step_seconds))"

Steps = dict[str, float]


def run_once(home: Path) -> Steps:
    blogrec("run_job", "recommend", "--algorithm=item-cf", "--force")
    blogrec("shell", "--verbosity=0", "--command", _LAST_RUN, output=home / "steps.json")
    return json.loads((home / "steps.json").read_text())


def best_steps(database_url: str, events: int, repeats: int) -> Steps:
    """The fastest time of each step. Every timed run has an earlier one's rows to delete."""
    os.environ["DATABASE_URL"] = database_url
    with scratch_site() as home:
        write_events(home / "events.csv", events, users=events // 10, posts=20_000)
        blogrec("import_events", home / "events.csv", "--create-posts")
        runs = [run_once(home) for _ in range(2 + repeats)][2:]
    best = {step: min(run[step] for run in runs) for step in runs[0]}
    steps = ", ".join(f"{step} {seconds:.1f} s" for step, seconds in best.items())
    print(f"{events:,} events, {database_url[:5] or 'sqlite'}: {steps}")
    return best


def main(events: int, repeats: int) -> None:
    mysql_url = os.environ.get("DATABASE_URL", "")
    if not mysql_url.startswith("mysql://"):
        sys.exit(__doc__)
    on_sqlite, on_mysql = (best_steps(url, events, repeats) for url in ("", mysql_url))
    mysql, sqlite = (steps["export"] + steps["load"] for steps in (on_mysql, on_sqlite))
    report("export and load, MySQL against SQLite", mysql, sqlite, 2)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--events", type=int, default=1_000_000)
    parser.add_argument("--repeats", type=int, default=2)
    main(**vars(parser.parse_args()))
