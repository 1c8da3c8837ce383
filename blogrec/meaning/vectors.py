"""Reading the posts' vectors. Only the current model's are given, and none without a model.

Hidden posts have vectors too, so callers apply visibility. An edited post keeps those of its
older text until it is embedded again, which `outdated` and `passage_text` tell.
"""

import hashlib
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
from django.db.models import BinaryField, F, QuerySet
from django.db.models.functions import Substr

from blogrec.blog.models import Post
from blogrec.core.bulk import BATCH_SIZE, batches, fetch_rows
from blogrec.core.compiled import compiled
from blogrec.meaning import text_model
from blogrec.meaning.models import PostVectors
from hadoop.meaning.encoder import SCALE as SCALE
from hadoop.meaning.passages import MOST_PASSAGES as MOST_PASSAGES
from hadoop.meaning.passages import SUBJECT_PASSAGES, text_of


class Passages(NamedTuple):
    """A row for each passage, in order of post and number. A block splits no post."""

    posts: np.ndarray
    numbers: np.ndarray
    # int8. Divided by SCALE, a row has length 1.
    rows: np.ndarray


class Stamp(NamedTuple):
    """Differs once a post is embedded or the model changes. A deletion may go unnoticed."""

    version: str = ""
    last_row: int = 0


def passages(post_ids: Iterable[int] | None = None) -> Iterator[Passages]:
    """In blocks of at most 900 posts."""
    if model := text_model.installed():
        for rows in _in_blocks(_of(model.version).values_list("post", "vectors"), post_ids):
            yield _as_passages(rows, model.dimensions)


def subjects(post_ids: Iterable[int] | None = None) -> tuple[np.ndarray, np.ndarray]:
    """Ids, ascending, and for each the float32 mean of its first three passages, not centered."""
    model = text_model.installed()
    ids, means = [np.empty(0, np.int64)], [np.empty((0, model.dimensions if model else 0), "f4")]
    if model:
        size = SUBJECT_PASSAGES * model.dimensions
        opening = Substr("vectors", 1, size, output_field=BinaryField())
        for rows in _in_blocks(_of(model.version).values_list("post", opening), post_ids):
            block = _as_passages(rows, model.dimensions)
            posts, starts, counts = np.unique(block.posts, return_index=True, return_counts=True)
            sums = np.add.reduceat(block.rows.astype(np.float32), starts)
            ids.append(posts)
            means.append(sums / (counts[:, None] * SCALE).astype(np.float32))
    return np.concatenate(ids), np.concatenate(means)


def stamp() -> Stamp:
    if not (version := text_model.version()):
        return Stamp()
    return Stamp(
        version, PostVectors.objects.order_by("-pk").values_list("pk", flat=True).first() or 0
    )


def changed_since(earlier: Stamp) -> list[int]:
    """The posts embedded since then: all of them, if the model was another.

    Take the next stamp before calling this, and no change is missed.
    """
    version = text_model.version()
    if version != earlier.version:
        return [post for (post,) in fetch_rows(_of(version).values_list("post"))]
    # By id alone, or the database would walk the index of all the version's rows.
    newer = PostVectors.objects.filter(pk__gt=earlier.last_row).values_list("post", "model_version")
    return [post for post, made_by in fetch_rows(newer) if made_by == version]


def outdated(post_ids: Iterable[int] | None = None) -> set[int]:
    """The posts saved since they were embedded, whose vectors may be of older text."""
    rows = _of(text_model.version()).exclude(post_updated_at=F("post__updated_at"))
    return {row[0] for block in _in_blocks(rows.values_list("post"), post_ids) for row in block}


def passage_text(post: Post, number: int) -> str:
    """Without the title, unless that is all. Empty if the text is not what was embedded."""
    text = text_of(post.title, post.summary, post.html)
    for (packed,) in _spans(post.pk, text_model.version(), digest(text)):
        for start, end in np.frombuffer(packed, "<u4").reshape(-1, 2)[number : number + 1]:
            title = " ".join(post.title.split()) + "\n"
            return " ".join((text[start:end].removeprefix(title) or title).split())
    return ""


@compiled
def _spans(post: int, version: str, text_digest: str) -> QuerySet[PostVectors, Any]:
    return _of(version).filter(post=post, text_digest=text_digest).values_list("spans")


def digest(text: str) -> str:
    return hashlib.blake2b(text.encode(), digest_size=16).hexdigest()


def _of(version: str) -> QuerySet[PostVectors]:
    return PostVectors.objects.filter(model_version=version).order_by("post_id")


def _in_blocks(rows: QuerySet[Any, Any], post_ids: Iterable[int] | None) -> Iterator[Any]:
    """Each block is a query of its own, so no read stays open while the caller computes."""
    if post_ids is not None:
        found = (rows.filter(post__in=ids) for ids in batches(sorted(set(map(int, post_ids)))))
        yield from filter(None, map(fetch_rows, found))
        return
    last = 0
    while block := fetch_rows(rows.filter(post__gt=last)[:BATCH_SIZE]):
        yield block
        last = block[-1][0]


def _as_passages(rows: list[tuple[int, bytes]], dimensions: int) -> Passages:
    posts, packed = zip(*rows, strict=True)
    counts = np.array([len(vectors) // dimensions for vectors in packed])
    numbers = np.arange(counts.sum()) - np.repeat(counts.cumsum() - counts, counts)
    matrix = np.frombuffer(b"".join(packed), np.int8).reshape(-1, dimensions)
    return Passages(np.repeat(np.array(posts, np.int64), counts), numbers.astype(np.uint8), matrix)
