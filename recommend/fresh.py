"""Content neighbors for posts that the last run has not seen, kept by the 5-second task."""

from datetime import UTC, datetime

import numpy as np
from django.db import transaction
from django.db.models import Q, QuerySet

from blogrec.blog.models import Post
from blogrec.core.queries import live_run
from blogrec.meaning import text_model, vectors
from hadoop.blocks import Block, join_blocks, take_rows
from hadoop.kernels import content, meanings
from hadoop.kernels.sparse import row_lists
from recommend import export, model_files
from recommend.models import FreshList
from recommend.packing import pack
from recommend.parts import JOB, Part, parts_of

# Every ranking reads them all. With more than this, the next run rebuilds the content part.
MOST_FRESH_POSTS = 200
# A post is stamped before its transaction commits, so the export may have missed it.
_LATE_COMMIT_SECONDS = 300


def changed_since(part: Part) -> QuerySet[Post]:
    return export.published_posts().filter(_saved_since(part.built_at))


def has_todays_model(part: Part) -> bool:
    """True also if neither the part nor the site has a text model."""
    return _stamp_of(part).version == text_model.version()


def embedded_since(part: Part) -> list[int]:
    stamp = _stamp_of(part)
    return vectors.changed_since(stamp) if stamp.version and has_todays_model(part) else []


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


def _stamp_of(part: Part) -> vectors.Stamp:
    return vectors.Stamp(*part.meanings)


def _saved_since(time: float) -> Q:
    return Q(updated_at__gte=datetime.fromtimestamp(time, UTC))


def _unseen_stamps(part: Part) -> dict[int, int]:
    """A post's stamp changes when it is saved, and again when that text is embedded."""
    seen = model_files.load(part if part.amount else None, "stamps", _by_post) or {}
    embedded = set(sorted(embedded_since(part))[-MOST_FRESH_POSTS:])
    embedded -= vectors.outdated(embedded)
    recent = _saved_since(part.built_at - _LATE_COMMIT_SECONDS) | Q(pk__in=embedded)
    posts = export.published_posts().filter(recent).order_by("-updated_at")
    rows = posts.values_list("pk", "updated_at")[:MOST_FRESH_POSTS]
    stamps = {post: export.stamp_of(time) + (post in embedded) for post, time in rows}
    return {post: stamp for post, stamp in stamps.items() if seen.get(post) != stamp}


def _by_post(rows: Block) -> dict[int, int]:
    return dict(zip(rows["post"].tolist(), rows["stamp"].tolist(), strict=True))


def _neighbors(part: Part, posts: list[int]) -> dict[int, bytes]:
    index = model_files.load(part, "content", dict)
    texts = export.text_blocks(posts, part.amount)
    if not (index and (counted := [content.term_counts(one, part.amount) for one in texts])):
        return {}
    known = {"term": index["known_term"], "posts": index["known_posts"]}
    new = content.vectors_of(join_blocks(counted), known, part.amount)
    old = {name: index[name] for name in new}
    old = take_rows(old, np.isin(old["term"], new["term"]) & ~np.isin(old["post"], posts))
    words, subjects = join_blocks([old, new]), _subjects(part, posts)
    slices = content.nearest(words, subjects, np.array(posts), content.NEIGHBORS_KEPT)
    return {
        post: pack(row["posts"], row["scores"])
        for ids, rows in slices
        for post, row in row_lists(ids, rows)
    }


def _subjects(part: Part, posts: list[int]) -> Block:
    """The run's, with these posts' present ones in place of their old."""
    is_usable = part.amount and _stamp_of(part).version and has_todays_model(part)
    if not (stored := model_files.load(part if is_usable else None, "subjects", dict)):
        return meanings.no_subjects()
    new = meanings.centered(*vectors.subjects(posts), stored["center"])
    old = {name: stored[name] for name in new}
    return join_blocks([take_rows(old, ~np.isin(old["post"], posts)), new])
