"""item-cf with each runner and database, step by step, and where a cluster starts to pay:

    python -m deploy.testing --stock-mysql --hadoop -- python -m benchmarks.runners [--events N]

The estimate fits each runner's run step to `fixed + events * slope`, from a tiny site and the
full one. It then takes the cluster's slope to fall in proportion to its cores, which flatters it.
"""

import argparse
import json
import os
import sys
from pathlib import Path

from benchmarks.generated import write_events
from benchmarks.measure import blogrec, report, scratch_site

TINY = 10_000
RUNNERS = ("local", "hadoop")
_LAST_RUN = "import json; print(json.dumps(Run.objects.first().step_seconds))"

Steps = dict[str, float]


def run_once(home: Path) -> Steps:
    blogrec("run_job", "recommend", "--algorithm=item-cf", "--force")
    blogrec("shell", "--verbosity=0", "--command", _LAST_RUN, output=home / "steps.json")
    return json.loads((home / "steps.json").read_text())


def steps_by_runner(database_url: str, events: int, repeats: int) -> dict[str, Steps]:
    """The fastest time of each step. Every timed run has an earlier one's rows to delete."""
    os.environ |= {"DATABASE_URL": database_url, "BLOGREC_RUNNER": "local"}
    found = {}
    with scratch_site() as home:
        write_events(home / "events.csv", events, users=events // 10, posts=20_000)
        blogrec("import_events", home / "events.csv", "--create-posts")
        for _ in range(2):
            run_once(home)
        for runner in RUNNERS:
            os.environ["BLOGREC_RUNNER"] = runner
            runs = [run_once(home) for _ in range(repeats)]
            found[runner] = {step: min(run[step] for run in runs) for step in runs[0]}
            steps = ", ".join(f"{step} {seconds:.1f} s" for step, seconds in found[runner].items())
            print(f"{events:,} events, {database_url[:5] or 'sqlite'}, {runner}: {steps}")
    return found


def print_break_even(tiny: dict[str, Steps], full: dict[str, Steps], events: int) -> None:
    slope = {name: (full[name]["run"] - tiny[name]["run"]) / (events - TINY) for name in RUNNERS}
    for name in RUNNERS:
        print(f"{name}: {tiny[name]['run']:.1f} s + {slope[name] * 1e6:.1f} s a million events")
    for times in (2, 4, 8):
        saved = slope["local"] - slope["hadoop"] / times
        size = (tiny["hadoop"]["run"] - tiny["local"]["run"]) / saved if saved > 0 else None
        verdict = f"pays from {size / 1e6:.0f}M events" if size else "never pays"
        print(f"A cluster with {times} times this machine's cores {verdict}.")


def main(events: int, repeats: int) -> None:
    mysql_url = os.environ.get("DATABASE_URL", "")
    if not (mysql_url.startswith("mysql://") and "HADOOP_HOME" in os.environ):
        sys.exit(__doc__)
    on_sqlite, on_mysql = (steps_by_runner(url, events, repeats) for url in ("", mysql_url))
    mysql, sqlite = (db["local"]["export"] + db["local"]["load"] for db in (on_mysql, on_sqlite))
    report("export and load, MySQL against SQLite", mysql, sqlite, 2)
    print_break_even(steps_by_runner("", TINY, repeats), on_sqlite, events)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--events", type=int, default=1_000_000)
    parser.add_argument("--repeats", type=int, default=2)
    main(**vars(parser.parse_args()))
