"""A filtered 30-day dashboard beside DuckDB: python -m benchmarks.dashboard [--hits N]

The log is generated, and covers the 30 days before as well, for the comparison. DuckDB runs the
same queries on the same day files.
"""

import argparse
import sys
import time
from collections.abc import Callable
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from urllib.parse import quote

import django
import numpy as np
import polars as pl

from benchmarks.generated import skewed
from benchmarks.measure import blogrec, measure, report, scratch_site

FIRST, DAYS = date(2026, 3, 1), 30
MEMORY_LIMIT_MB = 1024
FILTERS = [{"browser": "Chrome"}, {"source": "Baidu"}, {"page": "/文章/0/", "source": "Baidu"}]
_REFERRERS = ["-", "http://localhost/", "https://www.baidu.com/s", "https://www.google.com/"]
_REFERRERS += [f"https://site-{number}.example/" for number in range(2000)]
_AGENTS = [
    f"Mozilla/5.0 ({system}) AppleWebKit/537.36 Chrome/{version}.0.0.0 Safari/537.36{app}"
    for version in range(100, 130)
    for system, app in [
        ("Windows NT 10.0", ""),
        ("Linux; Android 13; 小米 13", " MicroMessenger/8"),
    ]
]


def write_log(path: Path, hits: int) -> None:
    chance, a_day = np.random.default_rng(0), hits // (2 * DAYS)
    pages = pl.Series([quote(f"/文章/{number}/") for number in range(5000)])
    tags = pl.Series([f"?utm_source={quote('周报')}&utm_campaign={quote('春节')}", *[""] * 19])
    with path.open("wb") as file:
        for day in range(-DAYS, DAYS):
            start = datetime.combine(FIRST + timedelta(day), datetime.min.time(), UTC).timestamp()
            clients = skewed(chance, hits // 4, a_day, 0.5)
            columns = {
                "client": clients,
                "time": int(start) + np.sort(chance.integers(0, 86400, a_day)),
                "page": pages.gather((chance.zipf(1.2, a_day) - 1) % len(pages))
                + tags.gather(clients % len(tags)),
                "referrer": pl.Series(_REFERRERS).gather(
                    (chance.zipf(1.3, a_day) - 1) % len(_REFERRERS)
                ),
                "agent": pl.Series(_AGENTS).gather(clients % len(_AGENTS)),
            }
            octets = (pl.col("client") // 256**power % 256 for power in (2, 1, 0))
            at = pl.from_epoch("time").dt.strftime("%d/%b/%Y:%H:%M:%S +0000")
            line = '10.{}.{}.{} - - [{}] "GET {} HTTP/1.1" 200 512 "{}" "{}"'
            lines = pl.DataFrame(columns).select(
                pl.format(line, *octets, at, "page", "referrer", "agent")
            )
            lines.write_csv(file, include_header=False, quote_style="never")


def by_blogrec(filters: dict[str, str]) -> int:
    from analytics.periods import Period
    from analytics.query import TrafficQuery
    from analytics.web.overview import figures

    period = Period.checked(FIRST, FIRST + timedelta(DAYS - 1))
    return figures(TrafficQuery(period, filters), "pv")["tiles"][0]["count"]


def by_duckdb(filters: dict[str, str]) -> int:
    import duckdb
    from django.conf import settings

    from analytics.query import DIMENSIONS, GOALS, OF_VISITS

    files = sorted(map(str, (settings.HOME / "traffic-days").iterdir()))
    where = " and ".join(f"{name} = '{value}'" for name, value in filters.items())
    before, now = (
        f"from read_parquet({part}) where {where}" for part in (files[:DAYS], files[DAYS:])
    )
    sums = "count_if(is_view), count(distinct visitor) filter (is_view), "
    sums += "count(distinct visit) filter (is_view), count_if(new_ips), count_if(new_visitors), "
    sums += "count(*), count(bot)"
    queries = [
        f"select {sums} {rows} {by}" for rows in (now, before) for by in ("", "group by day")
    ]
    visits = f"select bool_and(is_bounce) as b {now} and is_view group by day, visit"
    queries.append(f"select avg(b::int) from ({visits})")
    reached = ", ".join(f"count_if(goals & {goal.value} != 0)" for goal in GOALS.values())
    goals = f"select distinct day, visit, source, goals {now} and is_view"
    queries += [
        f"select avg(seconds), avg(scroll), avg((scroll = 100)::int) {now} and is_view",
        f"select source, count(*), {reached} from ({goals}) group by 1 order by 2 desc",
        f"select {reached} from (select distinct day, visit, goals {now} and goals != 0)",
        f"select page, missing_from, count(*) {now} and missing_from is not null group by 1, 2",
    ]
    for name in sorted(set(DIMENSIONS) - {"goal"}):
        count = "count(distinct (day, visit))" if name in OF_VISITS else "count(*)"
        kept = f"{name} is not null" + " and is_view" * (name != "bot")
        queries.append(f"select {name}, {count} {now} and {kept} group by 1 order by 2 desc, 1")
    answers = [duckdb.execute(query).fetchall() for query in queries]
    return answers[0][0][0]


def timed(ask: Callable[[dict[str, str]], int], filters: dict[str, str]) -> tuple[float, int]:
    started = time.perf_counter()
    views = ask(filters)
    return time.perf_counter() - started, views


def main(hits: int) -> None:
    with scratch_site() as home:
        write_log(home / "access.log", hits)
        print(f"import_log: {blogrec('import_log', home / 'access.log')}")
        print(f"run_job: {blogrec('run_job', 'traffic')}")
        once = [sys.executable, "-m", "benchmarks.dashboard", "--once"]
        print(f"the first look, which makes the day files: {measure(once)}")
        report("memory", measure(once).peak_mb, MEMORY_LIMIT_MB, 1)
        django.setup()
        for filters in FILTERS:
            rounds = [[timed(ask, filters) for ask in (by_blogrec, by_duckdb)] for _ in range(3)]
            (ours, views), (theirs, their_views) = map(min, zip(*rounds, strict=True))
            assert views == their_views, (views, their_views)
            report(f"{filters}, {views:,} views", ours, theirs, 2)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hits", type=int, default=1_000_000)
    parser.add_argument("--once", action="store_true", help="ask the site in BLOGREC_HOME")
    arguments = parser.parse_args()
    if arguments.once:
        django.setup()
        by_blogrec(FILTERS[0])
    else:
        main(arguments.hits)
