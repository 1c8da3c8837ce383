"""Recommendation quality on real data: python -m benchmarks.recommend_quality FOLDER

A folder with posts.jsonl, train.csv and test.csv goes through the import, run_job and
recommend commands. One with events.csv goes through `evaluate`.
"""

import argparse
from pathlib import Path

import polars as pl

from benchmarks.measure import blogrec, scratch_site

# A run whose limits on events are scaled down, so that it samples as a larger site would.
_SAMPLED_RUN = """
from django.core.management import call_command
from recommend.event_input import MOST_EVENTS
for part in MOST_EVENTS:
    MOST_EVENTS[part] = MOST_EVENTS[part] * Event.objects.count() // {events} + 1
call_command("run_job", "recommend")
"""


def held_out(folder: Path, home: Path, algorithm: str, sample_as: int | None) -> None:
    blogrec("import_posts", folder / "posts.jsonl")
    blogrec("import_events", folder / "train.csv")
    if sample_as:
        blogrec("shell", "--command", _SAMPLED_RUN.format(events=sample_as))
    else:
        print("run_job:", blogrec("run_job", "recommend", "--algorithm", algorithm))
    print("recommend --all:", blogrec("recommend", "--all", output=home / "top.csv"))
    top, hidden = (
        pl.read_csv(path, infer_schema=False) for path in (home / "top.csv", folder / "test.csv")
    )
    hits = hidden.join(top, on=["user", "post"], how="left")
    recall = hits.group_by("user").agg(pl.col("score").is_not_null().mean())["score"].mean()
    print(f"{algorithm}: Recall@10 {recall:.4}")  # type: ignore[str-bytes-safe]


def replayed(folder: Path, home: Path, first: str, end: str) -> None:
    days = ["--from", first, "--to", end]
    for kind in ([], ["--live"]):
        arguments = ["--events", folder / "events.csv", *days, *kind]
        cost = blogrec("evaluate", *arguments, output=home / "scores.csv")
        print("evaluate", *kind, f"{cost}\n{(home / 'scores.csv').read_text()}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--algorithm", default="default")
    parser.add_argument("--days", nargs=2, default=["2016-09-01", "2016-12-01"])
    parser.add_argument("--sample-as", type=int, metavar="EVENTS", help="as a site of that size")
    options = parser.parse_args()
    with scratch_site() as home:
        if (options.folder / "events.csv").exists():
            replayed(options.folder.resolve(), home, *options.days)
        else:
            held_out(options.folder.resolve(), home, options.algorithm, options.sample_as)
