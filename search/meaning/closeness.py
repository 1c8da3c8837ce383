"""How close some posts are to a query, by their stored vectors."""

from typing import NamedTuple

import numpy as np
from django.db.models import F

from blogrec.core.bulk import fetch_rows
from blogrec.meaning.models import PostVectors
from blogrec.meaning.vectors import SCALE
from search.meaning.queries import Meaning
from search.sight import listed


class Close(NamedTuple):
    # Of its best passage, and that passage's number.
    cosine: float
    passage: int
    # The direction of all its passages together.
    subject: np.ndarray
    language: str


def measure(meaning: Meaning, posts: set[int]) -> dict[int, Close]:
    """Leaves out posts with no vectors, and those whose vectors may be of older text."""
    current = PostVectors.objects.filter(
        post__in=listed(posts), model_version=meaning.version, post_updated_at=F("post__updated_at")
    )
    vector, found = meaning.vector / SCALE, {}
    for post, language, packed in fetch_rows(
        current.values_list("post", "post__language", "vectors")
    ):
        passages = np.frombuffer(packed, np.int8).reshape(-1, len(vector)).astype(np.float32)
        cosines, subject = passages @ vector, passages.sum(axis=0)
        best = int(cosines.argmax())
        found[post] = Close(
            float(cosines[best]), best, subject / (subject @ subject) ** 0.5, language
        )
    return found
