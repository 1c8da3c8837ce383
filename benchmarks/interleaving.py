"""How often an experiment names a winner: python -m benchmarks.interleaving [--runs 400]

Each simulated reader has a taste for 30 posts, which two rankers see through noise. The reader
is shown their draft of ten, reads by taste and by position, and votes. Staff look after each.
"""

import argparse
from collections.abc import Iterator
from dataclasses import dataclass
from random import Random
from statistics import median

import numpy as np

from hadoop.ranking.interleaving import team_draft
from hadoop.ranking.picks import FIRST, SECOND, TASTE, Pick
from hadoop.ranking.verdict import vote_of, winner_of

_POSTS, _SHOWN = 30, 10
_PICKS = [Pick(post, 0, TASTE) for post in range(_POSTS)]


@dataclass(frozen=True)
class World:
    # Of each ranker, where tastes have a deviation of 1.
    noise: tuple[float, float] = (1, 1)
    # A post at place n is looked at with the chance n ** -bias.
    bias: float = 0
    # The share of readers who come 50 times, where others come twice.
    heavy: float = 0


def reads_of_readers(world: World, readers: int, seed: int) -> Iterator[tuple[int, int]]:
    """Each reader's credited reads for the first and the second."""
    chance, coin = np.random.default_rng(seed), Random(seed)
    looked_at = np.arange(1.0, _SHOWN + 1) ** -world.bias
    for _ in range(readers):
        taste = chance.normal(size=_POSTS)
        # A ranker errs about a reader in the same way at each visit, so their reads hang together.
        guesses = taste + chance.normal(size=(2, _POSTS)) * np.array(world.noise)[:, None]
        first, second = ([_PICKS[post] for post in row] for row in np.argsort(-guesses).tolist())
        appeal, teams = 1 / (1 + np.exp(3 - 1.5 * taste)), []
        for _ in range(50 if chance.random() < world.heavy else 2):
            laid = team_draft(first, second, coin, _SHOWN)
            is_read = chance.random(_SHOWN) < looked_at * appeal[[pick.post for pick in laid]]
            teams += [laid[place].team for place in np.flatnonzero(is_read)]
        yield teams.count(FIRST), teams.count(SECOND)


def first_winner(world: World, readers: int, seed: int) -> tuple[int | None, int]:
    """The first that staff are ever shown, and the readers that it took."""
    votes = {FIRST: 0, SECOND: 0}
    for number, reads in enumerate(reads_of_readers(world, readers, seed), 1):
        if vote := vote_of(*reads):
            votes[vote] += 1
            if winner := winner_of(*votes.values()):
                return winner, number
    return None, readers


def main(runs: int, readers: int) -> None:
    for name, world in {
        "equal": World(),
        "equal, position bias": World(bias=1),
        "equal, position bias, 2% heavy readers": World(bias=1, heavy=0.02),
        "the second has 1.5x the noise; bias, heavy readers": World((1, 1.5), 1, 0.02),
        "the second has 3x the noise; bias, heavy readers": World((1, 3), 1, 0.02),
    }.items():
        found = [first_winner(world, readers, seed) for seed in range(runs)]
        wins = [sum(winner == team for winner, _ in found) / runs for team in (FIRST, SECOND)]
        took = median(number for _, number in found)
        print(f"{name}: first {wins[0]:.1%}, second {wins[1]:.1%}, median readers {took:.0f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=400)
    parser.add_argument("--readers", type=int, default=500)
    main(**vars(parser.parse_args()))
