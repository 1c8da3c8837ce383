"""Suggestions on a blog that has just moved in: python -m benchmarks.first_day BLOG_FOLDER

The posts get one author and lose their labels. A suggestion is right if it is in the withheld
category, and a slot left empty counts as wrong.
"""

import argparse
import os
import random
from collections import Counter
from pathlib import Path
from statistics import mean

import django
import orjson
from django.conf import settings

from benchmarks.measure import blogrec, scratch_site

_LEAST_FOR_SIMILAR, _LEAST_FOR_READERS = 6, 13
_READERS_A_CATEGORY, _FAVORITES = 30, 3


def import_without_labels(folder: Path, home: Path) -> dict[int, str]:
    """Gives each post's category, or its first tag on a blog with no categories."""
    from blogrec.blog.models import Post

    blogrec("import_posts", folder)
    posts = Post.objects.filter(status=Post.Status.PUBLISHED, is_page=False).order_by("pk")
    by_tag, labels = not posts.exclude(category=None).exists(), {}
    with (home / "posts.jsonl").open("wb") as file:
        for post in posts:
            labels[f"p{post.pk}"] = str((post.tags.first() if by_tag else post.category) or "")
            row = {"id": f"p{post.pk}", "title": post.title, "text": post.body, "author": "owner"}
            file.write(orjson.dumps(row | {"date": post.published_at}) + b"\n")
    Post.objects.all().delete()
    blogrec("import_posts", home / "posts.jsonl")
    return {pk: labels[key] for pk, key in Post.objects.values_list("pk", "key")}


def add_stray_readers(home: Path) -> None:
    """150 readers who open one to three posts at random."""
    from blogrec.blog.models import Post

    chance, keys = random.Random(0), sorted(Post.objects.values_list("key", flat=True))
    views = [(n, key) for n in range(150) for key in chance.sample(keys, chance.randint(1, 3))]
    rows = "".join(f"stray{reader},{key},view\n" for reader, key in views)
    (home / "views.csv").write_text("user,post,event\n" + rows)
    blogrec("import_events", home / "views.csv")


def like_this(labels: dict[int, str]) -> tuple[float, float]:
    """The share of five slots that is right, and the share that is filled."""
    from django.test import Client

    sizes, right, filled = Counter(labels.values()), [], []
    for post, label in labels.items():
        if label and sizes[label] >= _LEAST_FOR_SIMILAR:
            rows = Client(headers={"host": "localhost"}).get(f"/api/v1/posts/{post}/related/")
            similar = [row["id"] for row in rows.json()["results"] if row["place"] == "similar"]
            right.append(sum(labels[other] == label for other in similar) / 5)
            filled.append(len(similar) / 5)
    return mean(right), mean(filled)


def for_you(labels: dict[int, str]) -> float:
    from django.test import Client

    from blogrec.accounts.models import User
    from blogrec.behavior.actions import set_favorite
    from blogrec.behavior.readers import Reader
    from blogrec.blog.models import Post

    chance, client, right = random.Random(0), Client(headers={"host": "localhost"}), []
    for label, size in sorted(Counter(labels.values()).items()):
        own = [post for post in sorted(labels) if labels[post] == label]
        for _ in range(_READERS_A_CATEGORY if label and size >= _LEAST_FOR_READERS else 0):
            user = User.objects.create(username="newcomer")
            for post in Post.objects.filter(pk__in=chance.sample(own, _FAVORITES)):
                set_favorite(Reader(user), post, True)
            client.force_login(user)
            rows = client.get("/api/v1/recommendations/").json()["results"][:10]
            right.append(sum(labels[row["id"]] == label for row in rows) / 10)
            user.delete()
    return mean(right)


def main(folder: Path, home: Path) -> None:
    os.environ["BLOGREC_RATE_LIMITS"] = "false"
    django.setup()
    # Or the pages' notes would be written after the site is gone.
    settings.RECOMMEND_TALLY_SECONDS = 0
    labels = import_without_labels(folder, home)
    steps = {
        "no model": lambda: None,
        "with the model": lambda: blogrec("fetch_model"),
        "and stray readers": lambda: add_stray_readers(home),
    }
    for name, prepare in steps.items():
        prepare()
        blogrec("run_job", "recommend")
        right, filled = like_this(labels)
        print(f"{name}: like this {right:.3f} ({filled:.0%} filled), For you {for_you(labels):.3f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    with scratch_site() as home:
        main(parser.parse_args().folder.resolve(), home)
