"""What the text model and the posts' vectors cost.

python -m benchmarks.meaning BLOG... embeds those blogs. It then fills a site with 100,000
generated posts and vectors, and times the 5-second task and an idle run there.
"""

import sys
import time
from collections.abc import Callable

import django
import numpy as np
import psutil

from benchmarks.large_site import fill
from benchmarks.measure import blogrec, scratch_site

_POSTS = 100_000
# The mean of three real blogs.
_PASSAGES = 6


def _show(name: str, work: Callable[[], object], times: int = 1) -> None:
    started = time.process_time()
    for _ in range(times):
        work()
    print(f"{name}: {(time.process_time() - started) / times * 1000:,.1f} ms CPU")


def _real_blogs(blogs: list[str]) -> None:
    from blogrec.meaning import text_model, vectors

    print("fetch_model:", blogrec("fetch_model"))
    for blog in blogs:
        blogrec("import_posts", blog)
    cost = blogrec("run_job", "meaning")
    passages = sum(len(block.rows) for block in vectors.passages())
    print(f"{len(vectors.subjects()[0]):,} posts, {passages:,} passages:", cost)
    before = psutil.Process().memory_info().rss
    model = text_model.current()
    assert model
    _show("A query", lambda: model.encode(["如何测试 Go 的 HTTP 服务"]), 100)
    print(f"The model adds {(psutil.Process().memory_info().rss - before) / 2**20:.0f} MB")


def _large_site() -> None:
    from django.core.management import call_command
    from django.db import transaction

    from blogrec.blog.models import Post
    from blogrec.core.bulk import fetch_rows, insert_rows
    from blogrec.meaning import fresh, text_model, vectors
    from blogrec.meaning.models import PostVectors

    call_command("flush", interactive=False)
    fill(_POSTS)
    chance = np.random.default_rng(0)
    saved = fetch_rows(Post.objects.values_list("pk", "updated_at"))
    rows = ((post, str(time), chance.bytes(_PASSAGES * 384)) for post, time in saved)
    shared = {"model_version": text_model.version(), "spans": bytes(8 * _PASSAGES)}
    with transaction.atomic():
        insert_rows(PostVectors, ["post", "post_updated_at", "vectors"], rows, shared)
    print(f"At {_POSTS:,} posts")
    _show("An idle tick", fresh.refresh, 20)
    _show("An idle run", lambda: call_command("run_job", "meaning"))
    _show("The stamp", vectors.stamp, 20)
    _show("Every subject", vectors.subjects)
    _show("Every passage", lambda: sum(len(block.rows) for block in vectors.passages()))


if __name__ == "__main__":
    with scratch_site():
        django.setup()
        _real_blogs(sys.argv[1:])
        _large_site()
