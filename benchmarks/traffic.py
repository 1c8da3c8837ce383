"""An access log beside GoAccess: python -m benchmarks.traffic LOG [--lines N]

First the daily hits of LOG are compared. Then LOG is repeated to N lines, each copy later in
time and from other addresses, and import_log plus the job are timed beside GoAccess on it.
Every seventh line gets Chinese in its path, raw or escaped, and in its user agent.
"""

import argparse
import csv
import json
import os
import re
from collections.abc import Iterator
from datetime import datetime, timedelta
from ipaddress import IPv4Address
from itertools import count, islice
from pathlib import Path
from urllib.parse import quote

from benchmarks.measure import Cost, blogrec, measure, report, scratch_site

MEMORY_LIMIT_MB = 1024
_LINE = re.compile(r"(\S+)( .*?\[)([^\]]+)(\].*)", re.DOTALL)
_TIME = "%d/%b/%Y:%H:%M:%S %z"


def repeated(sample: Path) -> Iterator[str]:
    """A quarter of the addresses come back in every copy; the others are new each time."""
    with sample.open(errors="replace") as file:
        lines = [match.groups() for line in file if (match := _LINE.fullmatch(line))]
    lines[::7] = [
        (*line[:3], _in_chinese(line[3], quote("文章") if n % 2 else "文章"))
        for n, line in enumerate(lines[::7])
    ]
    times = {text: datetime.strptime(text, _TIME) for _, _, text, _ in lines}  # noqa: DTZ007
    step = timedelta((max(times.values()) - min(times.values())).days + 1)
    addresses = list(dict.fromkeys(address for address, *_ in lines))
    for copy in count():
        later = {text: f"{time + copy * step:{_TIME}}" for text, time in times.items()}
        others = {
            address: str(IPv4Address("10.0.0.0") + n + (copy * len(addresses) if n % 4 else 0))
            for n, address in enumerate(addresses)
        }
        for address, middle, time, rest in lines:
            yield f"{others[address]}{middle}{later[time]}{rest}"


def _in_chinese(rest: str, folder: str) -> str:
    return rest.replace(" /", f" /{folder}/", 1).replace("Mozilla/5.0 (", "Mozilla/5.0 (小米; ", 1)


def goaccess(log: Path, home: Path) -> tuple[Cost, dict[str, int]]:
    output = home / "goaccess.json"
    # Without --max-items it lists only 366 days.
    options = ["--log-format=COMBINED", "--max-items=10000", "--no-progress", "--no-global-config"]
    cost = measure(["goaccess", log, *options, "-o", output])
    days = json.loads(output.read_text(errors="replace"))["visitors"]["data"]
    return cost, {day["data"]: day["hits"]["count"] for day in days}


def count_log(log: Path, home: Path) -> tuple[Cost, Cost, dict[str, int]]:
    costs = blogrec("import_log", log), blogrec("run_job", "traffic")
    blogrec("report", "traffic", output=home / "report.csv")
    with (home / "report.csv").open() as file:
        return *costs, {
            row["date"].replace("-", ""): int(row["hits"]) for row in csv.DictReader(file)
        }


def compare_days(ours: dict[str, int], theirs: dict[str, int]) -> None:
    verdict = "equal to" if ours == theirs else "DIFFERENT FROM"
    print(f"{sum(ours.values()):,} hits on {len(ours)} days: each day {verdict} GoAccess")


def main(sample: Path, lines: int) -> None:
    os.environ["BLOGREC_TIME_ZONE"] = "UTC"
    with scratch_site() as home:
        compare_days(count_log(sample, home)[2], goaccess(sample, home)[1])
    with scratch_site() as home:
        log, more, source = home / "access.log", home / "more.log", repeated(sample)
        for path, length in [(log, lines), (more, 1000)]:
            with path.open("w") as file:
                file.writelines(islice(source, length))
        peer, their_days = goaccess(log, home)
        imported, job, days = count_log(log, home)
        compare_days(days, their_days)
        print(f"import_log: {imported}\nrun_job: {job}\nGoAccess: {peer}")
        print(f"the job after 1,000 more lines: {count_log(more, home)[1]}")
        report("time", imported.seconds + job.seconds, peer.seconds, 0.5)
        report("CPU time", imported.cpu_seconds + job.cpu_seconds, peer.cpu_seconds, 0.5)
        report("memory", max(imported.peak_mb, job.peak_mb), MEMORY_LIMIT_MB, 1)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("log", type=Path, help="a combined access log with times in UTC")
    parser.add_argument("--lines", type=int, default=1_000_000)
    arguments = parser.parse_args()
    main(arguments.log.resolve(), arguments.lines)
