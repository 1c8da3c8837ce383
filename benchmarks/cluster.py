"""From what size a cluster pays for each job:

    python -m deploy.testing --hadoop -- python -m benchmarks.cluster [JOB...]

The demo gives a stage's fixed cost on the cluster, and a larger site each job's local work and
bytes for a record. A cluster pays once the work that it spreads saves more than those cost.
"""

import argparse
import os
import resource
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING
from unittest.mock import patch

import django
import numpy as np
import psutil

from benchmarks.friends import skewed_friendships
from benchmarks.generated import write_events
from benchmarks.measure import blogrec, scratch_site
from benchmarks.recommend_scale import add_posts
from deploy.testing.hadoop import TwoNodeCluster

if TYPE_CHECKING:
    from blogrec.core.registry import Stage
    from worker.stages import Runner

# The worker, the cluster and the line between them that the estimate is for.
CORES, TASKS, BYTES_A_SECOND = 2, 16, 100e6
CASES = [
    ("meaning", None),
    ("friends", None),
    ("phone-share", None),
    ("traffic", None),
    ("search-index", None),
    ("recommend", "item-cf"),
    ("recommend", "default"),
]


@dataclass
class Stages:
    """Sums over one run's stages."""

    count: int = 0
    records: int = 0
    seconds: float = 0
    cpu_seconds: float = 0
    # Without the stages that have a single task, which no cluster makes quicker.
    spread_cpu_seconds: float = 0
    bytes_moved: int = 0


def cpu_seconds() -> float:
    """Of this program and the cluster, with all the children that they have had."""
    cluster = TwoNodeCluster.current()
    total = sum(sum(resource.getrusage(who)[:2]) for who in (0, resource.RUSAGE_CHILDREN))
    if os.environ["BLOGREC_RUNNER"] == "hadoop":
        for daemon in map(psutil.Process, map(cluster.pid, cluster.daemons)):
            for process in (daemon, *daemon.children(recursive=True)):
                with suppress(psutil.NoSuchProcess):
                    total += sum(process.cpu_times()[:4])
    return total


@contextmanager
def metering() -> Iterator[Stages]:
    from blogrec.core.registry import files_under
    from worker.stages import Runner

    sums, run_stage = Stages(), Runner.run_stage

    def metered(runner: "Runner", stage: "Stage") -> None:
        started, used = time.monotonic(), cpu_seconds()
        run_stage(runner, stage)
        used = cpu_seconds() - used
        moved = [*stage.input_files(), *files_under(runner.workspace.output(stage.name))]
        sums.count += 1
        sums.seconds += time.monotonic() - started
        sums.cpu_seconds += used
        sums.spread_cpu_seconds += 0 if stage.single_task and not stage.whole_files else used
        sums.bytes_moved += sum(file.stat().st_size for file in moved)

    with patch.object(Runner, "run_stage", metered):
        yield sums


def run(runner: str, job: str, algorithm: str | None) -> Stages:
    from django.conf import settings

    from blogrec.core.registry import JOBS
    from worker.pipeline import run_job

    os.environ["BLOGREC_RUNNER"] = settings.JOB_RUNNER = runner
    with metering() as sums:
        record = run_job(JOBS[job], algorithm=algorithm, force=True)
    assert record and not record.error, record and record.error + record.log
    sums.records = record.records_in
    print(f"{job} {algorithm or ''} {runner}: {sums}; {len(record.applications)} applications")
    return sums


def enlarge(home: Path) -> None:
    os.environ["BLOGREC_RUNNER"] = "local"
    add_posts(10_000)
    write_events(home / "events.csv", 300_000, users=30_000, posts=10_000)
    blogrec("import_events", home / "events.csv")
    pairs = skewed_friendships(30_000, 300_000, 0)
    np.savetxt(home / "pairs.csv", pairs, "u%d,u%d", header="user,friend", comments="")
    blogrec("import_friends", home / "pairs.csv")
    blogrec("generate_phone_log", home / "phones.log", "--size", "200MB")
    blogrec("import_phone_log", home / "phones.log")
    with (home / "access.log").open("w") as log:
        for n in range(300_000):
            moment = datetime(2024, 1, 1, tzinfo=UTC) + timedelta(seconds=9 * n)
            log.write(
                f"10.0.{n % 199}.{n % 101} - - [{moment:%d/%b/%Y:%H:%M:%S %z}] "
                f'"GET /文章/{n % 997}/ HTTP/1.1" 200 5000 "-" "Mozilla/5.0 Firefox/12{n % 9}"\n'
            )
    blogrec("import_log", home / "access.log")


def verdict(a_stage: float, small: Stages, large: Stages) -> str:
    fixed = a_stage * large.count
    records = large.records - small.records
    work = (large.spread_cpu_seconds - small.spread_cpu_seconds) / records
    moving = (large.bytes_moved - small.bytes_moved) / records / BYTES_A_SECOND
    saved = work / CORES - work / TASKS - moving
    pays = f"pays from {fixed / saved:,.0f} records" if saved > 0 else "never pays"
    return f"{fixed:.0f} s fixed; a record: {work * 1e6:.2f} us, moving {moving * 1e6:.2f}; {pays}"


def cost_of_a_stage() -> float:
    # The first run also sends Python to the nodes.
    _, *runs = (run("hadoop", "friends", None) for _ in range(3))
    # A stage's steps follow one another, so its CPU time stands for the wait on a busy machine.
    return min(min(each.seconds, each.cpu_seconds) for each in runs)


def main(home: Path, on_cluster: list[str], stage_seconds: float | None) -> None:
    blogrec("fetch_model")
    blogrec("load_demo")
    django.setup()
    a_stage = stage_seconds or cost_of_a_stage()
    small = {case: run("local", *case) for case in CASES}
    # The demo is work enough for the text model.
    verdicts = {CASES[0]: verdict(a_stage, Stages(), small[CASES[0]])}
    enlarge(home)
    for case in CASES[1:]:
        verdicts[case] = verdict(a_stage, small[case], run("local", *case))
    for (job, algorithm), line in verdicts.items():
        print(f"{algorithm or job}: {line}")
    for job, algorithm in CASES:
        if (algorithm or job) in on_cluster:
            run("hadoop", job, algorithm)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "on_cluster", nargs="*", metavar="JOB", help="jobs or algorithms to run large on YARN too"
    )
    parser.add_argument("--stage-seconds", type=float, help="if known; no cluster is needed then")
    with scratch_site() as site_home:
        main(site_home, **vars(parser.parse_args()))
