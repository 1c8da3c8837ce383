"""Search: its quality on judged queries, and its speed beside tantivy.

    python -m benchmarks.search quality DATA/xquad DATA/cranfield [--model] [--traditional]
    python -m benchmarks.search speed [--posts 100000] [--text DATA/cmrc2018 DATA/cranfield]

A folder holds posts.jsonl and queries.jsonl, whose lines also have `relevant`: a list of keys.
Those with a `kind` are scored by kind. Settings were chosen on the odd lines, never the even.
DATABASE_URL chooses the database, which must be empty, so on MySQL give `quality` one folder.
"""

import argparse
import html
import math
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import django
import numpy as np
import opencc
import orjson
import psutil

from benchmarks.measure import blogrec, measure, report, scratch_site
from benchmarks.search_corpus import Generated, Reshuffled, read_lines


def ndcg_at_10(found: list[str], relevant: list[str]) -> float:
    gains = [1 / math.log2(rank + 2) for rank in range(10)]
    gained = sum(gain for gain, key in zip(gains, found, strict=False) if key in relevant)
    return gained / sum(gains[: len(relevant)])


def quality(folder: Path, traditional: bool, model: bool) -> None:
    with scratch_site() as home:
        posts, queries, answers = folder / "posts.jsonl", folder / "queries.jsonl", home / "found"
        if traditional:
            lines = read_lines(posts)
            convert = opencc.OpenCC("s2tw").convert
            posts = home / "traditional.jsonl"
            posts.write_text("\n".join(convert(orjson.dumps(line).decode()) for line in lines))
        blogrec("import_posts", posts)
        if model:
            blogrec("fetch_model")
        blogrec("run_job", "search-index")
        blogrec("search_posts", "--queries", queries, output=answers)
        asked = read_lines(queries)
        pairs = zip(read_lines(answers), asked, strict=True)
        scores = np.array([ndcg_at_10(found["posts"], query["relevant"]) for found, query in pairs])
    kinds = np.array([query.get("kind", "all") for query in asked])
    for kind in np.unique(kinds):
        whole, even = scores[kinds == kind], scores[1::2][kinds[1::2] == kind]
        print(
            f"{folder.name}, {kind}: nDCG@10 {whole.mean():.4f} over {len(whole):,} queries,",
            f"{even.mean():.4f} on the even lines",
        )


def speed(count: int, folders: Sequence[Path], pool_mb: int) -> None:
    from benchmarks.search_peer import Peer

    corpus = Reshuffled(folders) if folders else Generated()
    posts, queries = list(corpus.posts(count)), corpus.queries()
    with scratch_site() as home:
        django.setup()
        store_posts(posts)
        print(f"{count:,} posts of {sum(len(text) for _, text in posts) // count} characters")
        ours = blogrec("run_job", "search-index")
        peer, started, cpu_before = Peer(home / "tantivy"), time.perf_counter(), time.process_time()
        peer.index(posts)
        report("Rebuild, seconds", ours.seconds, time.perf_counter() - started, 2)
        report("Rebuild, CPU seconds", ours.cpu_seconds, time.process_time() - cpu_before, 2)
        report("Largest task, MB", ours.peak_mb, 2048, 1)
        _compare_queries(peer, queries)
        if pool_mb:
            _enlarge_pool(pool_mb)
            _compare_queries(peer, queries)
        _time_small_run(ours.cpu_seconds)
        _time_refresh()
        (home / "queries").write_bytes(orjson.dumps(queries[:200]))
        serve = [sys.executable, "-m", "benchmarks.search", "serve", home / "queries"]
        measure(serve, home / "served")
        print((home / "served").read_text(), end="")


def store_posts(posts: list[tuple[str, str]]) -> None:
    from blogrec.accounts.importing import ids_of_users
    from blogrec.blog.models import Post
    from blogrec.core.bulk import insert_in_short_transactions

    authors = list(ids_of_users(dict.fromkeys(f"author{n}" for n in range(1000)))[0].values())
    rows = (
        (f"p{n}", f"p{n}", authors[n % len(authors)], title, text, f"<p>{html.escape(text)}</p>")
        for n, (title, text) in enumerate(posts)
    )
    fields = ["key", "slug", "author", "title", "body", "html"]
    insert_in_short_transactions(Post, fields, rows, {"status": Post.Status.PUBLISHED})


def _milliseconds(action: Callable[..., Any], *arguments: Any, **options: Any) -> float:
    started = time.perf_counter()
    action(*arguments, **options)
    return (time.perf_counter() - started) * 1000


def _compare_queries(peer: Any, queries: list[str]) -> None:
    """Each query is timed by both in turn, so that a busy machine slows both alike."""
    from django.contrib.auth.models import AnonymousUser
    from django.db import connection

    from benchmarks.search_peer import key_of, terms
    from search.queries import Searcher

    searcher = Searcher(AnonymousUser())
    same_terms = []
    for text in queries:
        query = searcher.parse(text)
        wanted = [term for term in set(terms(text)) if key_of(term) in query.weights]
        for prefix, most in query.prefixes.items():
            wanted += [f"~{word}" for word in searcher.reader.completions(prefix, most)]
        same_terms.append(wanted)

    target = 2 if connection.vendor == "sqlite" else 4
    # The first round may read from disk. Later ones find both engines' files in memory.
    for name in ("first round", "uncached", "cached"):
        times = []
        for text, wanted in zip(queries, same_terms, strict=True):
            if name == "uncached":
                searcher.reader.built.forget_postings()
            elif name == "cached":
                searcher.search(text, limit=10)
            ours = _milliseconds(searcher.search, text, limit=10)
            theirs = [_milliseconds(peer.search, wanted, count=count) for count in (True, False)]
            times.append([ours, *theirs])
        ours, counting, skipping = np.percentile(times, 95, axis=0)
        report(f"p95 of the top 10 in ms, {name}", ours, counting, target)
        report("  beside tantivy with no count of matches", ours, skipping, target)


def _enlarge_pool(megabytes: int) -> None:
    from django.db import connection

    print(f"From here on, MySQL's buffer pool has {megabytes} MB")
    with connection.cursor() as cursor:
        cursor.execute("SET GLOBAL innodb_buffer_pool_size = %s", [megabytes * 2**20])


def _time_small_run(whole: float) -> None:
    from blogrec.blog.models import Post

    for post in Post.objects.order_by("-pk")[:10]:
        post.title += " 修订"
        post.save()
    cost = blogrec("run_job", "search-index")
    report("A run after 10 edits, CPU seconds", cost.cpu_seconds, whole, 0.1)


def _time_refresh() -> None:
    from blogrec.blog.models import Post
    from search.delta import refresh

    idle = np.median([_milliseconds(refresh) for _ in range(9)])
    Post.objects.earliest("pk").save()
    print(f"Refresh: {idle:.0f} ms with no change, {_milliseconds(refresh):.0f} ms after an edit")


def serve(queries: Path) -> None:
    """What searching adds to a web process, in a process that does nothing else."""
    django.setup()
    from django.conf import settings
    from django.test import Client

    settings.RATELIMIT_ENABLE = False
    client, process = Client(headers={"Host": "localhost"}), psutil.Process()
    client.get("/")
    before, times = process.memory_info().rss, []
    for text in orjson.loads(queries.read_bytes()):
        started = time.perf_counter()
        assert client.get("/search/", {"q": text}).status_code == 200
        times.append((time.perf_counter() - started) * 1000)
    print("The whole page: median {:.0f} ms, p95 {:.0f} ms".format(*np.percentile(times, [50, 95])))
    report("Growth of a web process, MB", (process.memory_info().rss - before) / 2**20, 300, 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    judged, timed = commands.add_parser("quality"), commands.add_parser("speed")
    judged.add_argument("folders", nargs="+", type=Path)
    judged.add_argument("--traditional", action="store_true", help="convert the posts first")
    judged.add_argument("--model", action="store_true", help="with the text model")
    timed.add_argument("--posts", type=int, default=100_000)
    timed.add_argument("--text", nargs="+", type=Path, default=[], help="in place of generated")
    timed.add_argument("--pool-mb", type=int, default=0, help="then resize MySQL's buffer pool")
    commands.add_parser("serve").add_argument("queries", type=Path)
    options = parser.parse_args()
    if options.command == "quality":
        for folder in options.folders:
            quality(folder.resolve(), options.traditional, options.model)
    elif options.command == "speed":
        speed(options.posts, options.text, options.pool_mb)
    else:
        serve(options.queries)


if __name__ == "__main__":
    main()
