"""Laying out ranked posts: a few reserved slots, and no author taking over."""

from collections import deque
from collections.abc import Mapping, Sequence

from hadoop.ranking.offer import Origin
from hadoop.ranking.picks import FOLLOWED, PERSONAL, UNTRIED, Pick

# No author has more than 3 of any 10 slots in a row, while others have posts to offer.
_WINDOW, _MOST_BY_ONE = 10, 3
# A post that the reader's own acts led to yields only to one with this share of its score.
_NEARLY_AS_GOOD = 0.6
_UNTRIED_SLOT = 5


def arrange(
    ranked: Sequence[Pick],
    origins: Mapping[int, Origin],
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
    crowded: set[int] = set()
    ceiling = max((pick.score for pick in ranked), default=0)
    while len(laid) < limit:
        slot = len(laid)
        is_for_topics = slot % 4 != 3 if is_newcomer else slot % 4 == 1
        order = [new] * (slot % _WINDOW == _UNTRIED_SLOT) + [topics] * is_for_topics + queues
        if not (pick := _take(order, laid, origins, crowded)):
            if not (pick := _take(order, laid, origins, set())):
                break
            overran |= crowded
        if pick.reason not in (FOLLOWED, UNTRIED):
            ceiling = min(ceiling, pick.score)
        laid[pick.post] = pick if pick.score == ceiling else pick._replace(score=ceiling)
        recent.append(author := origins[pick.post].author)
        crowded = {one for one in (*crowded, author) if one and recent.count(one) >= _MOST_BY_ONE}
    return list(laid.values()), overran


def _take(
    queues: list[list[Pick]],
    laid: Mapping[int, Pick],
    origins: Mapping[int, Origin],
    crowded: set[int],
) -> Pick | None:
    for queue in queues:
        if (place := _place_of_next(queue, laid, origins, crowded)) is not None:
            return queue.pop(place)
    return None


def _place_of_next(
    queue: list[Pick], laid: Mapping[int, Pick], origins: Mapping[int, Origin], crowded: set[int]
) -> int | None:
    """The first post of an author with room, unless passing over a better one costs too much."""
    passed_over = None
    for place, pick in enumerate(queue):
        if pick.post in laid:
            continue
        if passed_over is not None and pick.score < _NEARLY_AS_GOOD * queue[passed_over].score:
            break
        if origins[pick.post].author not in crowded:
            return place
        if passed_over is None and pick.reason in PERSONAL:
            passed_over = place
    return passed_over
