"""A suggested post, and the reasons that it can be given for."""

from typing import NamedTuple

# Something the reader did led to it: through other readers, its subject, ALS, or all a little.
READERS, SUBJECT, TASTE, HISTORY = "readers", "content", "taste", "history"
PERSONAL = (READERS, SUBJECT, TASTE, HISTORY)
# Anyone might be offered it.
TRENDING, POPULAR, HOT = "trending", "popular", "hot"
# It has a reserved slot.
FOLLOWED, UNTRIED = "followed", "new"
# It is like the post being read.
SAME_READERS, SAME_SUBJECT = "related", "same-words"

# In an experiment: which of its two rankings supplied a post.
FIRST, SECOND, BOTH = 1, 2, 3


class Pick(NamedTuple):
    post: int
    score: float
    reason: str
    # The reader's own post that counted most, and what they did with it.
    cause: int = 0
    kind: int = 0
    experiment: int = 0
    team: int = 0
