"""The default recommender: a whole run, runs after small changes, and ranking for a reader.

python -m benchmarks.recommend_scale [--events 10000000] [--posts 100000]
"""

import argparse
import os
import resource
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import django
import numpy as np
from django.utils import timezone

from benchmarks.generated import skewed
from benchmarks.measure import blogrec, report, scratch_site

_WORDS_A_POST, _EVENTS_A_USER, _EVENTS_AT_ONCE = 300, 10, 1_000_000
_END = int(time.time()) - 3600


def _births(posts: int) -> np.ndarray:
    return np.linspace(_END - 90 * 86400, _END - 600, posts).astype(int)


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
    born = [str(time).replace("T", " ") for time in _births(count).astype("M8[s]")]
    with transaction.atomic():
        authors = list(ids_of_users([f"u{n}" for n in range(count // 20)])[0].values())
        texts = (
            "".join([(han if n % 2 else latin)[w] for w in row.tolist()])
            for n, row in enumerate(drawn)
        )
        rows = (
            (f"p{n}", f"p{n}", authors[n % len(authors)], text[:30], text[:200], text, born[n])
            for n, text in enumerate(texts)
        )
        fields = ["key", "slug", "author", "title", "excerpt", "body", "published_at"]
        insert_rows(Post, fields, rows, {"status": Post.Status.PUBLISHED})


def add_events(count: int, posts: int) -> None:
    """Most of a post's readers come in its first hours. Half view, and the rest like or keep it."""
    from django.db import connection, transaction

    from blogrec.accounts.importing import ids_of_users
    from blogrec.behavior.models import Event
    from blogrec.core.bulk import insert_rows

    chance, births = np.random.default_rng(0), _births(posts)
    appeal = np.bincount(skewed(chance, posts, 20 * posts, 0.9), minlength=posts) + 0.1
    # Building it once is quicker than keeping it in order.
    with connection.schema_editor() as editor:
        editor.remove_index(Event, Event._meta.indexes[0])
    for start in range(0, count, _EVENTS_AT_ONCE):
        size = min(count - start, _EVENTS_AT_ONCE)
        drawn = int(size * 1.1)
        with transaction.atomic():
            names = [f"r{start + n}" for n in range(size // _EVENTS_A_USER)]
            users = np.array(list(ids_of_users(names)[0].values()))
            rows = np.column_stack(
                [
                    users[skewed(chance, len(users), drawn, 0.6)],
                    chance.choice(posts, drawn, p=appeal / appeal.sum()) + 1,
                    chance.choice([1, 2, 3], drawn, p=[1 / 2, 1 / 3, 1 / 6]),
                ]
            )
            first = np.unique(rows @ [2**32, 4, 1], return_index=True)[1]
            rows = rows[first[np.sort(chance.permutation(len(first))[:size])]]
            born = births[rows[:, 1] - 1]
            times = born + chance.lognormal(9, 2, len(rows)) % (_END - born)
            table = np.column_stack([rows, times.astype(int)]).tolist()
            insert_rows(Event, ["user", "post", "kind", "time"], table)
    with connection.schema_editor() as editor:
        editor.add_index(Event, Event._meta.indexes[0])


def compare_with_the_latest_posts() -> None:
    from django.test import Client

    from blogrec.behavior.models import Event
    from blogrec.behavior.readers import Reader
    from recommend.ranker import Ranker
    from recommend.serving import LIST_LENGTH

    def seconds(work: Callable[[], object]) -> float:
        started = time.thread_time()
        work()
        return time.thread_time() - started

    def rank(reader: Reader, algorithm: str) -> None:
        Ranker(reader).for_reader(LIST_LENGTH, algorithm=algorithm)

    # Drawn by event, so that busy readers come up as often as they would visit.
    drawn = np.random.default_rng(0).integers(1, Event.objects.count(), 320).tolist()
    client, times = Client(headers={"host": "localhost"}), []
    for event in Event.objects.filter(pk__in=drawn).select_related("user"):
        client.force_login(event.user)
        ranks = [partial(rank, Reader(event.user), name) for name in ("blend", "default")]
        works: list[Callable[[], object]] = [*ranks, partial(client.get, "/api/v1/posts/")]
        times.append([min(seconds(work), seconds(work)) for work in works])
    blend, default, latest = 1000 * np.percentile(times[20:], 95, axis=0)
    report("p95 of ranking by `default` over that by the blend, ms", default, blend, 1.3)
    report("p95 of ranking over the latest-posts call, ms", default, latest, 2)


def run(what: str, *options: str) -> tuple[float, int]:
    """Its CPU time, and the bytes that it wrote."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_oublock
    cost = blogrec("run_job", "recommend", *options)
    written = 512 * (resource.getrusage(resource.RUSAGE_CHILDREN).ru_oublock - before)
    print(f"{what}: {cost}; wrote {written / 1e6:,.1f} MB", flush=True)
    return cost.cpu_seconds, written


def main(home: Path, events: int, posts: int) -> None:
    os.environ["BLOGREC_RATE_LIMITS"] = "false"
    django.setup()
    from blogrec.blog.models import Post
    from blogrec.core.models import JobState

    add_posts(posts)
    add_events(events, posts)
    whole, _ = run("A whole run", "--force")
    state = JobState.objects.get(name="recommend")
    assert state.live_run and not state.problem
    print("The learned scorer:", state.live_run.details["tuning"]["learned"])

    pairs = np.random.default_rng(2).integers(0, [posts // 20, posts], (1000, 2))
    rows = (f"u{user},p{post},like,{_END}\n" for user, post in pairs)
    (home / "more.csv").write_text("user,post,event,time\n" + "".join(rows))
    blogrec("import_events", home / "more.csv")
    report("CPU time over a whole run's, s", run("After 1,000 events")[0], whole, 0.1)
    Post.objects.filter(pk__lte=10).update(title="改过的标题", updated_at=timezone.now())
    report("CPU time over a whole run's, s", run("After 10 edits")[0], whole, 0.1)
    compare_with_the_latest_posts()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--events", type=int, default=1_000_000)
    parser.add_argument("--posts", type=int, default=100_000)
    with scratch_site() as home:
        main(home, **vars(parser.parse_args()))
