"""The default recommender at 100k posts, 100k users and 1M events.

python -m benchmarks.recommend_scale [--scale 0.1]
"""

import argparse
import os
import time
from collections.abc import Callable
from pathlib import Path

import django
import numpy as np
from django.utils import timezone

from benchmarks.generated import skewed, write_events
from benchmarks.measure import blogrec, report, scratch_site

_WORDS_A_POST = 300


def add_posts(count: int) -> None:
    """Half in made-up Latin words, half in Chinese characters. Unrendered: no page is opened."""
    from django.db import transaction

    from blogrec.accounts.importing import ids_of_users
    from blogrec.blog.models import Post
    from blogrec.core.bulk import insert_rows

    chance = np.random.default_rng(1)
    latin = ["".join(word) + " " for word in chance.choice(list("aeioubcdlmnprst"), (50_000, 6))]
    han = ["".join(map(chr, word)) for word in chance.integers(0x4E00, 0x5A00, (50_000, 2))]
    han[::8] = [word + "，" for word in han[::8]]
    drawn = skewed(chance, 50_000, count * _WORDS_A_POST, 1.0).reshape(count, -1)
    with transaction.atomic():
        authors = list(ids_of_users([f"u{n}" for n in range(count // 20)])[0].values())
        texts = (
            "".join([(han if n % 2 else latin)[w] for w in row.tolist()])
            for n, row in enumerate(drawn)
        )
        rows = (
            (f"p{n}", f"p{n}", authors[n % len(authors)], text[:30], text[:200], text)
            for n, text in enumerate(texts)
        )
        shared = {
            "status": Post.Status.PUBLISHED,
            "published_at": timezone.now().replace(year=2025, day=1, month=9),
        }
        insert_rows(Post, ["key", "slug", "author", "title", "excerpt", "body"], rows, shared)


def compare_with_the_latest_posts() -> None:
    from django.test import Client

    from blogrec.behavior.models import Event
    from blogrec.behavior.readers import Reader
    from recommend.ranker import Ranker
    from recommend.serving import LIST_LENGTH

    def seconds(work: Callable[[], object]) -> float:
        started = time.perf_counter()
        work()
        return time.perf_counter() - started

    # Drawn by event, so that busy readers come up as often as they would visit.
    drawn = np.random.default_rng(0).integers(1, Event.objects.count(), 320).tolist()
    client, ours, theirs = Client(headers={"host": "localhost"}), [], []
    for event in Event.objects.filter(pk__in=drawn).select_related("user"):
        client.force_login(event.user)
        reader = Reader(event.user)
        ours.append(seconds(lambda: Ranker(reader).for_reader(LIST_LENGTH)))  # noqa: B023
        theirs.append(seconds(lambda: client.get("/api/v1/posts/").json()["results"]))
    ranking, latest = (1000 * np.percentile(times[20:], 95) for times in (ours, theirs))
    report("p95 of ranking over the latest-posts call, ms", ranking, latest, 2)


def main(home: Path, scale: float) -> None:
    os.environ["BLOGREC_RATE_LIMITS"] = "false"
    django.setup()
    from blogrec.blog.models import Post
    from blogrec.core.models import JobState

    posts = int(100_000 * scale)
    add_posts(posts)
    write_events(home / "events.csv", 10 * posts, users=posts, posts=posts)
    blogrec("import_events", home / "events.csv")
    print("first run, with tuning and ALS:", blogrec("run_job", "recommend"))

    # The most that a run does between tunings: new events, and too many edits to put off.
    (home / "more.csv").write_text("user,post,event\nnewcomer,p1,like\n")
    blogrec("import_events", home / "more.csv")
    Post.objects.filter(pk__lte=posts // 50).update(updated_at=timezone.now())
    print("a run without tuning or ALS:", blogrec("run_job", "recommend"))
    assert not JobState.objects.get(name="recommend").problem
    compare_with_the_latest_posts()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=1)
    with scratch_site() as home:
        main(home, parser.parse_args().scale)
