"""A phone log beside DuckDB: python -m benchmarks.phones [--size 1GB] [--ascii] [--no-peer]

A generated log is imported and counted by the job, and counted by one GROUP BY in DuckDB, whose
counts must be the same. Unless --ascii is given, the 14% of lines that name Xiaomi say 小米.
The files go in the temporary folder, and are deleted.
"""

import argparse
import csv
import json
import sys
from collections import Counter
from pathlib import Path

from analytics.phones.numbers import PREFIXES, UNKNOWN
from benchmarks.measure import blogrec, measure, report, scratch_site

MEMORY_LIMIT_MB = 1024
Counts = Counter[tuple[int, str, str]]

_PEER = """
import duckdb, json, sys
duckdb.execute("SET enable_progress_bar = false")
query = '''
    SELECT year(date), os, model, phone[:3], count(*)
    FROM read_csv(?, header = false, columns = {
        id: 'VARCHAR', date: 'DATE', phone: 'VARCHAR', model: 'VARCHAR', os: 'VARCHAR'})
    GROUP BY ALL
'''
json.dump(duckdb.execute(query, [sys.argv[1]]).fetchall(), sys.stdout)
"""


def peer_counts(output: Path) -> Counts:
    carriers = {str(prefix): name for name, each in PREFIXES.items() for prefix in each}
    counts: Counts = Counter()
    for year, system, model, prefix, count in json.loads(output.read_text()):
        values = {"os": system, "model": model, "carrier": carriers.get(prefix, UNKNOWN)}
        counts.update({(year, dimension, value): count for dimension, value in values.items()})
    return counts


def our_counts(output: Path) -> Counts:
    blogrec("report", "phone-share", output=output)
    with output.open() as file:
        rows = list(csv.reader(file))[1:]
    return Counter({(int(year), name, value): int(count) for year, name, value, count, _ in rows})


def in_chinese(log: Path) -> None:
    with log.open("rb") as lines, (draft := log.with_suffix(".zh")).open("wb") as file:
        while chunk := lines.read(2**20) + lines.readline():
            file.write(chunk.replace(b"Xiaomi", "小米".encode()))
    draft.replace(log)


def main(size: str, is_ascii: bool, has_peer: bool) -> None:
    with scratch_site() as home:
        log = home / "phones.log"
        print(f"generate_phone_log: {blogrec('generate_phone_log', log, '--size', size)}")
        if not is_ascii:
            in_chinese(log)
        imported, job = blogrec("import_phone_log", log), blogrec("run_job", "phone-share")
        kept = sum(file.stat().st_size for file in (home / "phone-logs").iterdir())
        print(f"import_phone_log: {imported}\nrun_job: {job}\nshards: {kept / 2**20:,.0f} MB")
        report("memory", max(imported.peak_mb, job.peak_mb), MEMORY_LIMIT_MB, 1)
        if has_peer:
            peer = measure([sys.executable, "-c", _PEER, log], home / "peer.json")
            agree = our_counts(home / "report.csv") == peer_counts(home / "peer.json")
            print(f"DuckDB: {peer}; its counts are {'equal' if agree else 'DIFFERENT'}")
            report("time", imported.seconds + job.seconds, peer.seconds, 2)
            report("CPU time", imported.cpu_seconds + job.cpu_seconds, peer.cpu_seconds, 2)
            print(f"the same file again: {blogrec('import_phone_log', log)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", default="1GB")
    parser.add_argument("--ascii", action="store_true", help="leave the log as generated")
    parser.add_argument("--no-peer", action="store_true", help="measure only time and memory")
    arguments = parser.parse_args()
    main(arguments.size, arguments.ascii, not arguments.no_peer)
