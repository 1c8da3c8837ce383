"""Confirming long phrases in the posts' text, since the index knows only pairs of neighbors."""

import numpy as np

from blogrec.blog.models import Post
from blogrec.core.bulk import fetch_rows
from hadoop.text.folding import fold
from hadoop.text.markup import visible_text
from hadoop.text.tokens import units
from search.parsing import Query
from search.visible import VisiblePosts


class PhraseCheck:
    def __init__(
        self, query: Query, suspects: dict[str, np.ndarray], visible: VisiblePosts
    ) -> None:
        self._needed = [phrase.to_verify for phrase in query.phrases if phrase.to_verify]
        self._suspects, self._visible, self.characters_read = suspects, visible, 0

    def doubtful(self, ids: list[int]) -> list[int]:
        if self._needed:
            return ids
        return [post for post in ids if self._banned(post)] if self._suspects else []

    def failing(self, ids: list[int]) -> set[int]:
        """The posts that lack a phrase, or hold an excluded one."""
        if not ids:
            return set()
        labels, failed = _labels(ids), set(ids)
        for post, title, summary, html in self._visible.texts(ids):
            fields = [title, *labels[post], summary, visible_text(html)]
            self.characters_read += sum(map(len, fields))
            row = "|".join(f" {' '.join(units(fold(field)))} " for field in fields)
            if all(p in row for p in self._needed) and not any(
                p in row for p in self._banned(post)
            ):
                failed.remove(post)
        return failed

    def _banned(self, post: int) -> list[str]:
        return [phrase for phrase, suspects in self._suspects.items() if suspects[post]]


def _labels(ids: list[int]) -> dict[int, set[str]]:
    names = ["tags__name", "category__name", "author__username", "author__nickname"]
    labels: dict[int, set[str]] = {post: set() for post in ids}
    for post, *found in fetch_rows(Post.objects.filter(pk__in=ids).values_list("pk", *names)):
        labels[post].update(filter(None, found))
    return labels
