"""What a year of 10,000 views a day takes on SQLite: python -m benchmarks.growth [--days N]

N days of old hits and guests' reads are stored and measured, then counted, rolled up and
measured again. The year is extrapolated from the bytes a day.
"""

import argparse
import random
from datetime import UTC, datetime, timedelta
from itertools import accumulate
from urllib.parse import quote

import django

from benchmarks.measure import blogrec, scratch_site

VIEWS_A_DAY, POSTS = 10_000, 1000
_AGENT = (
    "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) "
    "Chrome/{}.0.0.0 Safari/537.36"
)


def add_days(days: int) -> None:
    """Every view is a new guest's first read of a post, and a visitor makes two.

    Half of the posts have Chinese names.
    """
    from analytics.addresses import stored_address
    from analytics.models import Hit
    from blogrec.behavior.models import GuestEvent, Kind
    from blogrec.blog.importing import create_empty_posts
    from blogrec.blog.models import Post
    from blogrec.core.bulk import insert_instances

    names = ["a-post-about-something", "一篇关于推荐系统的文章"]
    create_empty_posts([f"{names[number % 2]}-{number}" for number in range(POSTS)])
    posts, dice = list(Post.objects.values_list("pk", "slug")), random.Random(0)
    weights = list(accumulate(1 / rank for rank in range(1, POSTS + 1)))
    # A Thursday, on which the weeks of guests' totals begin.
    start = datetime(2024, 1, 4, tzinfo=UTC)
    for day in range(days):
        hits, events = [], []
        for second in sorted(dice.randrange(86_000) for _ in range(VIEWS_A_DAY // 2)):
            visitor, session, guest = (dice.randbytes(length).hex() for length in (10, 8, 16))
            address, key = stored_address(f"2001:db8::{session[:4]}:{session[4:8]}", True) or (
                "",
                0,
            )
            who = {"visitor": visitor, "session": session, "address": address, "address_key": key}
            who |= {"agent": _AGENT.format(dice.randrange(100, 130)), "language": "zh-CN"}
            who |= {"screen": "1920x1080", "color_depth": "24-bit", "charset": "UTF-8"}
            referrer, time = "https://www.google.com/", start + timedelta(day, second)
            for post_id, slug in dice.choices(posts, cum_weights=weights, k=2):
                time += timedelta(seconds=dice.uniform(10, 200))
                url, title = f"/posts/{quote(slug)}/", f"{slug} · 我的博客"
                hits.append(Hit(time=time, url=url, title=title, referrer=referrer, **who))
                read = {"post_id": post_id, "kind": Kind.VIEW, "time": int(time.timestamp())}
                if referrer != url:
                    events.append(GuestEvent(guest=guest, source=dice.randbytes(16).hex(), **read))
                referrer = url
        with django.db.transaction.atomic():
            insert_instances(hits)
            insert_instances(events)


def table_sizes() -> dict[str, int]:
    """With their indexes."""
    with django.db.connection.cursor() as cursor:
        cursor.execute(
            "SELECT tbl_name, SUM(pgsize) FROM dbstat JOIN sqlite_master USING (name) GROUP BY 1"
        )
        return dict(cursor.fetchall())


def main(days: int) -> None:
    with scratch_site() as home:
        django.setup()
        from analytics.models import Hit
        from analytics.rollups import ROLL_UP_AFTER
        from blogrec.behavior.models import GuestEvent

        add_days(days)
        raw = table_sizes()
        while Hit.objects.exists() or GuestEvent.objects.exists():
            print(f"run_job traffic: {blogrec('run_job', 'traffic')}")
        kept = table_sizes()
        sightings = sum(path.stat().st_size for path in home.glob("jobs/traffic/*/*.npy"))
        # Bytes, and the days of the first year that they are kept for.
        parts = {
            "raw hits": (raw["analytics_hit"], ROLL_UP_AFTER.days),
            "guests' events": (raw["behavior_guestevent"], 90),
            "tallies": (kept["analytics_day"] + kept["analytics_daytally"] + sightings, 365),
            "rolled-up hits": (kept["analytics_rollup"], 365 - ROLL_UP_AFTER.days),
            "guests' totals": (kept["behavior_guesttotal"], 365 - 90),
        }
    daily = [size / days / 1e6 for size, _ in parts.values()]
    first_year = [size * span for size, (_, span) in zip(daily, parts.values(), strict=True)]
    for name, size, total in zip(parts, daily, first_year, strict=True):
        print(f"{name}: {size:.3f} MB a day, {total:.0f} MB after a year")
    print(f"first year {sum(first_year):.0f} MB, each later one {365 * sum(daily[2:]):.0f} MB")
    print(f"with nothing rolled up: {365 * sum(daily[:3]):.0f} MB a year")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--days", type=int, default=14)
    main(parser.parse_args().days)
