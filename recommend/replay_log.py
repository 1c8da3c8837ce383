"""What `evaluate` replays: the site's own events and posts, or a file of events."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
import polars as pl
from scipy import sparse

from blogrec.accounts.models import User
from blogrec.blog.models import Post
from blogrec.meaning import vectors
from hadoop.blocks import Block, join_blocks, take_rows
from hadoop.kernels import content, meanings
from hadoop.kernels.sparse import matrix
from hadoop.kernels.visits import NO_TIME, VIEW
from hadoop.ranking.offer import Origin
from recommend import export
from recommend.history import event_rows


@dataclass(frozen=True)
class Log:
    events: Block
    # The names of ids. Guests have none: they are learned from, but not scored.
    users: Mapping[int, str]
    posts: Mapping[int, str]
    # Of the posts that may be suggested.
    origins: Mapping[int, Origin]
    # The Unix time of each post id.
    published: np.ndarray
    # The posts that have a translation, and the group that they share with it.
    groups: Mapping[int, int | None] = field(default_factory=dict)
    # The posts' term counts and their subjects, not centered.
    counts: Block | None = None
    subjects: Block | None = None

    @classmethod
    def of_site(cls) -> "Log":
        size = export.post_id_limit()
        events = join_blocks([event_rows([], VIEW), *export.event_blocks(size, in_full=True)])
        posts = export.published_posts().filter(pk__lt=size).order_by("pk")
        rows = list(posts.values_list("pk", "author", "language", "published_at"))
        origins = {post: Origin(author, language) for post, author, language, _ in rows}
        published = np.full(size, NO_TIME)
        published[list(origins)] = [time.timestamp() if time else NO_TIME for *_, time in rows]
        texts = export.text_blocks(list(origins), len(origins))
        counted = [content.term_counts(block, len(origins)) for block in texts]
        return cls(
            events,
            dict(User.objects.values_list("pk", "username")),
            dict(Post.objects.values_list("pk", "key")),
            origins,
            published,
            dict(posts.exclude(translation_group=None).values_list("pk", "translation_group")),
            join_blocks(counted) if counted else None,
            dict(zip(("post", "vector"), vectors.subjects(origins), strict=True)),
        )

    @classmethod
    def of_file(cls, rows: pl.DataFrame) -> "Log":
        """Ids are given in order of time, so that later events can't change earlier ones'."""
        rows = rows.cast({"user": pl.String, "post": pl.String}).fill_null(NO_TIME)
        rows = rows.sort("time", "user", "post", "kind")
        rows = rows.with_columns(pl.col("finished").any().over("user", "post", "kind"))
        rows = rows.unique(["user", "post", "kind"], keep="first", maintain_order=True)
        events, names = {name: rows[name].to_numpy() for name in ("kind", "time", "finished")}, {}
        for column in ("user", "post"):
            known = rows[column].unique(maintain_order=True)
            ids = rows[column].cast(pl.Enum(known)).to_physical().cast(pl.Int32)
            events[column], names[column] = ids.to_numpy(), dict(enumerate(known))
        origins = dict.fromkeys(names["post"], Origin(None, ""))
        return cls(events, names["user"], names["post"], origins, np.full(len(origins), NO_TIME))

    @property
    def size(self) -> int:
        return len(self.published)

    def content_among(self, existing: np.ndarray, wanted: np.ndarray) -> sparse.csr_matrix:
        """Neighbors in subject, with statistics from the existing posts alone."""
        found = sparse.csr_matrix((self.size, self.size), dtype=np.float32)
        if self.counts is None or self.subjects is None:
            return found
        counts, subjects = (
            take_rows(rows, np.isin(rows["post"], existing))
            for rows in (self.counts, self.subjects)
        )
        post_count = sum(post in self.origins for post in existing.tolist())
        words = content.vectors_of(counts, content.frequencies(counts), post_count)
        center = meanings.center_of(subjects["vector"])
        subjects = meanings.centered(subjects["post"], subjects["vector"], center)
        for ids, rows in content.nearest(words, subjects, wanted, content.NEIGHBORS_KEPT):
            sources = np.repeat(ids, np.diff(rows.indptr))
            found += matrix(sources, rows.indices, rows.data, found.shape)
        return found
