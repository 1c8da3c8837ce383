"""What meaning adds to a search's CPU time and to a web process, on generated vectors.

    python -m benchmarks.search_meaning [--posts 100000] [--passages 6] [--text DATA/cmrc2018 ...]

The queries go through the API and the real text model. A post has 10 passages at most.
"""

import argparse
import sys
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import django
import numpy as np
import orjson
import psutil

from benchmarks.measure import blogrec, measure, report, scratch_site
from benchmarks.search import store_posts
from benchmarks.search_corpus import Generated, Reshuffled

_QUERIES, _ROUNDS = 300, 3
_RECALL_QUERIES = 50


def compare(count: int, passages: int, folders: Sequence[Path]) -> None:
    corpus = Reshuffled(folders) if folders else Generated()
    queries = corpus.queries()[:_QUERIES]
    with scratch_site() as home:
        django.setup()
        from blogrec.meaning import text_model

        store_posts(list(corpus.posts(count)))
        blogrec("fetch_model")
        model: Any = text_model.current()
        _store_vectors(model.version, model.encode(queries), passages)
        print(f"{count:,} posts of {passages} passages. Index:", blogrec("run_job", "search-index"))
        recall = _recall(model.encode(queries[:_RECALL_QUERIES]))
        print(f"The first pass keeps {recall:.1%} of the 10 closest")
        (home / "queries").write_bytes(orjson.dumps(queries))
        link = home / "text-model/current"
        rounds: list[Any] = []
        for _ in range(_ROUNDS):
            with_model = _served(home)
            link.rename(home / "aside")
            words_alone = _served(home)
            (home / "aside").rename(link)
            rounds.append([words_alone, with_model, [_cpu_ms(model.encode, [q]) for q in queries]])
    # Each query's best time, since a busy machine only ever adds to it.
    words, both = (np.min([each[side]["ms"] for each in rounds], axis=0) for side in (0, 1))
    encoding = np.percentile(np.min([each[2] for each in rounds], axis=0), 95)
    for name, times in (("Words", words), ("Words and meaning", both)):
        print(name + ": median {:.1f} ms, p95 {:.1f} ms".format(*np.percentile(times, [50, 95])))
    added = np.percentile(both, 95) - np.percentile(words, 95)
    report("Added to the p95, ms of CPU", added, 25, 1)
    print(f"That is {added / encoding:.1f} times the p95 of encoding a query, {encoding:.1f} ms")
    report("Added to a web process, MB", with_model["mb"] - words_alone["mb"], 350, 1)


def _store_vectors(version: str, topics: np.ndarray, passages: int) -> None:
    """Each post leans toward one of the queries, by a little or a lot."""
    from django.db import transaction

    from blogrec.blog.models import Post
    from blogrec.core.bulk import batches, insert_instances
    from blogrec.meaning.models import PostVectors
    from blogrec.meaning.vectors import SCALE

    chance, size = np.random.default_rng(0), topics.shape[1]

    def rows() -> Iterator[PostVectors]:
        for post, updated_at in Post.objects.order_by("pk").values_list("pk", "updated_at"):
            noise = chance.standard_normal((passages + 1, size), np.float32) / np.sqrt(2 * size)
            mixed = topics[post % len(topics)] * chance.exponential(0.2) + noise[0] + noise[1:]
            mixed *= SCALE / np.linalg.norm(mixed, axis=1, keepdims=True)
            yield PostVectors(
                post_id=post,
                model_version=version,
                post_updated_at=updated_at,
                spans=b"",
                vectors=np.rint(mixed).astype(np.int8).tobytes(),
            )

    for batch in batches(rows()):
        with transaction.atomic():
            insert_instances(batch)


def _recall(queries: np.ndarray) -> float:
    from blogrec.meaning import vectors
    from search.meaning import blend, signs
    from search.ranking import best_first
    from search.reader import IndexReader

    reader = IndexReader()
    cosines = np.zeros((reader.places, len(queries)), np.float32)
    for block in vectors.passages():
        starts = np.flatnonzero(block.numbers == 0)
        cosines[block.posts[starts]] = np.maximum.reduceat(block.rows @ queries.T, starts)
    table: Any = signs.current(reader.built)
    kept = []
    for query, exact in zip(queries, cosines.T, strict=True):
        proposed = next(best_first(table.nearness(query, reader.places), blend.NEAREST))
        kept.append(np.isin(np.argsort(-exact)[:10], proposed).mean())
    return float(np.mean(kept))


def _cpu_ms(action: Any, *arguments: Any) -> float:
    started = time.process_time()
    action(*arguments)
    return (time.process_time() - started) * 1000


def _served(home: Path) -> dict[str, Any]:
    command = [sys.executable, "-m", "benchmarks.search_meaning", "--serve", home / "queries"]
    measure(command, home / "served")
    return orjson.loads((home / "served").read_bytes())


def serve(queries: Path) -> None:
    """In a process that does nothing else. The first search, which loads the model, isn't timed."""
    django.setup()
    from django.conf import settings
    from django.test import Client

    settings.RATELIMIT_ENABLE = False
    client = Client(headers={"Host": "localhost"})

    def search(text: str) -> None:
        assert client.get("/api/v1/search/", {"q": text}).status_code == 200

    search("the first search")
    times = [_cpu_ms(search, text) for text in orjson.loads(queries.read_bytes())]
    megabytes = psutil.Process().memory_info().rss / 2**20
    print(orjson.dumps({"ms": times, "mb": megabytes}).decode())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--posts", type=int, default=100_000)
    parser.add_argument("--passages", type=int, default=6)
    parser.add_argument("--text", nargs="+", type=Path, default=[], help="in place of generated")
    parser.add_argument("--serve", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.serve:
        serve(options.serve)
    else:
        compare(options.posts, options.passages, options.text)


if __name__ == "__main__":
    main()
