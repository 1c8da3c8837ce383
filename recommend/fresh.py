"""Content neighbors for posts that the last run has not seen, kept by the 5-second task."""

from datetime import UTC, datetime

import numpy as np
from django.db import transaction
from django.db.models import QuerySet

from blogrec.blog.models import Post
from blogrec.core.queries import live_run
from hadoop.blocks import Block, join_blocks, take_rows
from hadoop.kernels import content
from hadoop.kernels.sparse import row_lists
from recommend import export, model_files
from recommend.models import FreshList
from recommend.packing import pack
from recommend.parts import JOB, Part, parts_of

# Every ranking reads them all. With more than this, the next run rebuilds the content part.
MOST_FRESH_POSTS = 200
# A post is stamped before its transaction commits, so the export may have missed it.
_LATE_COMMIT_SECONDS = 300


def changed_since(part: Part, margin: int = 0) -> QuerySet[Post]:
    since = datetime.fromtimestamp(part.built_at - margin, UTC)
    return export.published_posts().filter(updated_at__gte=since)


def refresh() -> None:
    if not (part := parts_of(live_run(JOB)).get("content")):
        return
    stamps = _unseen_stamps(part)
    stored = FreshList.objects.values_list("post_id", "stamp", "run_id")
    if set(stored) == {(post, stamp, part.run) for post, stamp in stamps.items()}:
        return
    lists = _neighbors(part, sorted(stamps)) if stamps else {}
    with transaction.atomic():
        FreshList.objects.all().delete()
        rows = [
            FreshList(run_id=part.run, post_id=post, stamp=stamp, packed=lists.get(post, b""))
            for post, stamp in stamps.items()
        ]
        FreshList.objects.bulk_create(rows, ignore_conflicts=True)


def _unseen_stamps(part: Part) -> dict[int, int]:
    seen = model_files.load(part if part.amount else None, "stamps", _by_post) or {}
    recent = changed_since(part, _LATE_COMMIT_SECONDS).order_by("-updated_at")
    rows = recent.values_list("pk", "updated_at")[:MOST_FRESH_POSTS]
    stamps = {post: export.stamp_of(time) for post, time in rows}
    return {post: stamp for post, stamp in stamps.items() if seen.get(post) != stamp}


def _by_post(rows: Block) -> dict[int, int]:
    return dict(zip(rows["post"].tolist(), rows["stamp"].tolist(), strict=True))


def _neighbors(part: Part, posts: list[int]) -> dict[int, bytes]:
    index, texts = model_files.load(part, "content", dict), list(export.text_blocks(posts))
    if not (index and texts):
        return {}
    known = {"term": index["known_term"], "posts": index["known_posts"]}
    new = content.vectors_of(join_blocks(map(content.term_counts, texts)), known, part.amount)
    old = {name: index[name] for name in new}
    old = take_rows(old, np.isin(old["term"], new["term"]) & ~np.isin(old["post"], posts))
    slices = content.nearest(join_blocks([old, new]), np.array(posts), content.NEIGHBORS_KEPT)
    return {
        post: pack(row["posts"], row["scores"])
        for ids, rows in slices
        for post, row in row_lists(ids, rows)
    }
