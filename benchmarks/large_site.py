"""Fill an empty site with generated posts, and as many users and comments, and ten events for each.

python -m benchmarks.large_site POSTS prints the session key of an ordinary reader. With
--imported, the posts have no dates, readers or comments. The first release can run this file too.
"""

import sys
from datetime import timedelta

import django
import numpy as np

from benchmarks.generated import skewed
from benchmarks.search_corpus import Generated


def popular_posts(count: int, draws: int, seed: int) -> np.ndarray:
    """Ids. Whatever the seed, the same posts lead: those that are opened have the comments."""
    weights = (np.arange(count) + 10.0) ** -1
    places = np.random.default_rng(seed).choice(count, draws, p=weights / weights.sum())
    return np.random.default_rng(0).permutation(count)[places] + 1


def fill(count: int, *, is_imported: bool = False) -> str:
    from django.db import connection, transaction
    from django.test import Client
    from django.utils import timezone

    from blogrec.accounts.models import User
    from blogrec.behavior.models import Event
    from blogrec.blog import heat
    from blogrec.blog.models import Category, Post, Tag
    from blogrec.comments.models import Comment
    from blogrec.core.bulk import insert_rows

    chance, now, ids = np.random.default_rng(0), timezone.now(), range(1, count + 1)

    def drawn(choices: int, times: int, power: float) -> np.ndarray:
        return skewed(chance, choices, times, power) + 1

    kinds = chance.choice([1, 2, 3], 13 * count, p=[1 / 2, 1 / 3, 1 / 6])
    events = np.column_stack([drawn(count, 13 * count, 0.6), drawn(count, 13 * count, 0.9), kinds])
    events = np.unique(events, axis=0)
    events = events[np.sort(chance.permutation(len(events))[: 10 * count])]
    reader = int(events[len(events) // 2, 0])
    commented = popular_posts(count, 0 if is_imported else count, seed=1)
    events = events[:0] if is_imported else events
    counts = [
        np.bincount(events[events[:, 2] == kind, 1], minlength=count + 1)[1:] for kind in (1, 2, 3)
    ]
    # Five years of posts, whatever their number.
    times = [now - timedelta(days=1826) * (1 - number / count) for number in ids]
    freshness = np.array([heat.freshness(time) for time in times])
    stamps = [connection.ops.adapt_datetimefield_value(time) for time in times]
    if is_imported:
        freshness, stamps = np.zeros(count), [None] * count
    titles, texts = zip(*Generated().posts(count), strict=True)
    columns = {
        "id": ids,
        **{name: [f"post-{number}" for number in ids] for name in ("key", "slug")},
        "title": titles,
        "body": texts,
        "html": [f"<p>{text}</p>" for text in texts],
        "excerpt": [text[:100] for text in texts],
        "comment_count": np.bincount(commented, minlength=count + 1)[1:].tolist(),
        "author": drawn(count, count, 0.9).tolist(),
        "category": drawn(20, count, 1).tolist(),
        "published_at": stamps,
        "updated_at": [stamp or connection.ops.adapt_datetimefield_value(now) for stamp in stamps],
        "freshness": freshness.tolist(),
        "heat": (np.log2(1 + counts[0] + 3 * counts[1] + 5 * counts[2]) + freshness).tolist(),
        **{name: column.tolist() for name, column in zip(Post.COUNTERS, counts, strict=True)},
    }
    if hasattr(Post, "language"):
        columns["language"] = ["en" if text.isascii() else "zh-hans" for text in texts]
    tag_count = count // 10
    links = np.unique(np.column_stack([np.repeat(ids, 3), drawn(tag_count, 3 * count, 1)]), axis=0)

    with transaction.atomic():
        insert_rows(User, ["id", "username"], ((n, f"user-{n}") for n in ids), {"password": "!"})
        for labels, size in ((Category, 20), (Tag, tag_count)):
            rows = ((n, *[f"topic-{n}"] * 3) for n in range(1, size + 1))
            insert_rows(labels, ["id", "name", "folded_name", "slug"], rows)
        insert_rows(
            Post, list(columns), zip(*columns.values(), strict=True), {"status": "published"}
        )
        insert_rows(Post.tags.through, ["post", "tag"], links.tolist())
        ages = chance.integers(0, 90 * 86400, len(events))
        timed = np.column_stack([events, int(now.timestamp()) - ages]).tolist()
        insert_rows(Event, ["user", "post", "kind", "time"], timed)
        writers = drawn(count, len(commented), 0.6).tolist()
        comments = (
            (post, writer, texts[writer - 1][:80], f"<p>{texts[writer - 1][:80]}</p>")
            for post, writer in zip(commented.tolist(), writers, strict=True)
        )
        insert_rows(Comment, ["post", "author", "body", "html"], comments)

    client = Client()
    client.force_login(User.objects.get(pk=reader))
    return client.cookies["sessionid"].value


if __name__ == "__main__":
    django.setup()
    print(fill(int(sys.argv[1]), is_imported="--imported" in sys.argv))
