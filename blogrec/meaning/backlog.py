"""The posts that wait to be embedded, and storing their vectors."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import NamedTuple

from django.db import transaction

from blogrec.blog.models import Post
from blogrec.core.actions import request_run
from blogrec.core.bulk import batches, fetch_rows, insert_instances
from blogrec.core.models import JobState
from blogrec.core.queries import job_states
from blogrec.meaning.models import JOB_NAME, PostVectors
from blogrec.meaning.vectors import digest
from hadoop.meaning.encoder import Embedded
from hadoop.meaning.passages import text_of

_POSTS_AT_ONCE = 20


class Source(NamedTuple):
    """The version of a post that was read."""

    post: int
    updated_at: datetime
    digest: str
    renderer: int


class Coverage(NamedTuple):
    embedded: int
    posts: int


def coverage(version: str) -> Coverage:
    return Coverage(PostVectors.objects.filter(model_version=version).count(), Post.objects.count())


def waiting(version: str, among_last_saved: int | None = None) -> list[int]:
    """The posts without vectors, or saved since they got them, the last saved first."""
    saved = Post.objects.order_by("-updated_at", "-pk").values_list("pk", "updated_at")
    covered = PostVectors.objects.filter(model_version=version, redo=False)
    posts = fetch_rows(saved[:among_last_saved])
    if among_last_saved:
        covered = covered.filter(post__in=[post for post, _ in posts] or [0])
    done = set(fetch_rows(covered.values_list("post", "post_updated_at")))
    return [row[0] for row in posts if row not in done]


def texts(version: str, posts: Iterable[int]) -> Iterator[tuple[Source, str | None]]:
    """Each post's text, or None if its vectors fit it still, which is then noted in their row."""
    columns = Post.objects.values_list("pk", "updated_at", "renderer", "title", "summary", "html")
    rows = PostVectors.objects.filter(model_version=version, redo=False)
    for ids in batches(posts, _POSTS_AT_ONCE):
        embedded = dict(rows.filter(post__in=ids).values_list("post", "text_digest"))
        found = {row[0]: row for row in columns.filter(pk__in=ids)}
        for post, updated_at, renderer, *parts in (found[post] for post in ids if post in found):
            text = text_of(*parts)
            source = Source(post, updated_at, digest(text), renderer)
            if embedded.get(post) == source.digest:
                rows.filter(post=post, text_digest=source.digest).update(post_updated_at=updated_at)
                yield source, None
            else:
                yield source, text


def note_rendered_again(post: Post) -> None:
    """Its date stays, so its vectors are marked here if they no longer fit its text."""
    rows = PostVectors.objects.filter(post=post)
    if rows.exists():
        fitting = digest(text_of(post.title, post.summary, post.html))
        if rows.exclude(text_digest=fitting).update(redo=True):
            request_run(JOB_NAME)


def store(version: str, results: list[tuple[Source, Embedded]]) -> int:
    """In one transaction. Gives how many were stored."""
    posts = [source.post for source, _ in results]
    job_states()
    with transaction.atomic():
        # Writers take turns, so that rows commit in the order of their ids.
        JobState.objects.select_for_update().get(name=JOB_NAME)
        saved = Post.objects.select_for_update().filter(pk__in=posts).order_by("pk")
        now = {row[0]: row[1:] for row in saved.values_list("pk", "updated_at", "renderer")}
        # A post saved or rendered in the meantime may already have the vectors of its newer text.
        rows = [
            PostVectors(
                post_id=source.post,
                model_version=version,
                post_updated_at=source.updated_at,
                text_digest=source.digest,
                **embedded._asdict(),
            )
            for source, embedded in results
            if now.get(source.post) == (source.updated_at, source.renderer)
        ]
        PostVectors.objects.filter(post__in=[row.post_id for row in rows]).delete()
        insert_instances(rows)
    return len(rows)
