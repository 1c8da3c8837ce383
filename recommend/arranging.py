"""Laying out ranked posts: a few reserved slots, and no author taking over."""

from collections import deque
from collections.abc import Mapping, Sequence

from hadoop.kernels.algorithms import Pick

FOLLOWED, UNTRIED, HOT = "followed", "new", "hot"
# No author has more than 3 of any 10 slots in a row, while others have posts to offer.
_WINDOW, _MOST_BY_ONE = 10, 3
_UNTRIED_SLOT = 5


def arrange(
    ranked: Sequence[Pick],
    authors: Mapping[int, int | None],
    limit: int,
    *,
    followed: Sequence[Pick] = (),
    untried: Sequence[Pick] = (),
    is_newcomer: bool = False,
) -> tuple[list[Pick], set[int]]:
    """The list, and the authors who overran their share for want of anyone else.

    Followed topics get every fourth slot, or a newcomer's first three of four; untried posts
    get one in ten. Scores are lowered where needed to keep them falling.
    """
    queues = _, topics, new = [list(picks) for picks in (ranked, followed, untried)]
    recent: deque[int | None] = deque(maxlen=_WINDOW - 1)
    laid: dict[int, Pick] = {}
    overran: set[int] = set()
    ceiling = max((pick.score for pick in ranked), default=0)
    while len(laid) < limit:
        slot = len(laid)
        is_for_topics = slot % 4 != 3 if is_newcomer else slot % 4 == 1
        order = [new] * (slot % _WINDOW == _UNTRIED_SLOT) + [topics] * is_for_topics + queues
        crowded = {one for one in set(recent) if one and recent.count(one) >= _MOST_BY_ONE}
        if not (pick := _take(order, laid, authors, crowded)):
            if not (pick := _take(order, laid, authors, set())):
                break
            overran |= crowded
        if pick.reason not in (FOLLOWED, UNTRIED):
            ceiling = min(ceiling, pick.score)
        laid[pick.post] = pick._replace(score=ceiling)
        recent.append(authors.get(pick.post))
    return list(laid.values()), overran


def _take(
    queues: list[list[Pick]],
    laid: Mapping[int, Pick],
    authors: Mapping[int, int | None],
    crowded: set[int],
) -> Pick | None:
    for queue in queues:
        for place, pick in enumerate(queue):
            if pick.post not in laid and authors.get(pick.post) not in crowded:
                return queue.pop(place)
    return None
