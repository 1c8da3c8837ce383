"""Two rankings in one list, by team draft (Radlinski, Kurup and Joachims 2008)."""

from collections.abc import Sequence
from random import Random

from hadoop.ranking.picks import BOTH, FIRST, SECOND, Pick


def team_draft(
    first: Sequence[Pick], second: Sequence[Pick], coin: Random, limit: int
) -> list[Pick]:
    """In each round both teams add their best post that is left, in the order of a coin toss.

    A post that both would add, or that has no rival, tells nothing and belongs to `BOTH`.
    The rankings' scores can't be compared, so a post's is one over its place.
    """
    laid: dict[int, Pick] = {}
    queues = [(pick for pick in picks if pick.post not in laid) for picks in (first, second)]
    while len(laid) < limit:
        one, other = (next(queue, None) for queue in queues)
        if one and other and one.post != other.post:
            drafted = coin.sample([one._replace(team=FIRST), other._replace(team=SECOND)], 2)
        elif alone := one or other:
            drafted = [alone._replace(team=BOTH)]
        else:
            break
        for pick in drafted:
            laid[pick.post] = pick._replace(score=1 / (len(laid) + 1))
    return list(laid.values())[:limit]
