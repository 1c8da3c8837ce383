"""How close some posts are to a query, by their stored vectors."""

from typing import Any, NamedTuple

import numpy as np
from django.db.models import F, QuerySet

from blogrec.core.compiled import compiled
from blogrec.meaning.models import PostVectors
from blogrec.meaning.vectors import SCALE
from search.meaning.queries import Meaning


class Close(NamedTuple):
    # Of its best passage, and that passage's number.
    cosine: float
    passage: int
    # The direction of all its passages together.
    subject: np.ndarray
    language: str


def measure(meaning: Meaning, posts: set[int]) -> dict[int, Close]:
    """Leaves out posts with no vectors, and those whose vectors may be of older text."""
    ids = sorted(posts) or [0]
    # Padded, so that a few statements serve any number of ids.
    ids += [0] * (-len(ids) % 20)
    vector, found = meaning.vector / SCALE, {}
    for post, language, packed in _current(ids, meaning.version):
        passages = np.frombuffer(packed, np.int8).reshape(-1, len(vector)).astype(np.float32)
        cosines, subject = passages @ vector, passages.sum(axis=0)
        best = int(cosines.argmax())
        found[post] = Close(
            float(cosines[best]), best, subject / (subject @ subject) ** 0.5, language
        )
    return found


@compiled
def _current(ids: list[int], version: str) -> QuerySet[PostVectors, Any]:
    rows = PostVectors.objects.filter(post__in=ids, model_version=version)
    unchanged = rows.filter(post_updated_at=F("post__updated_at"))
    return unchanged.values_list("post", "post__language", "vectors")
