"""The friends job beside a scipy product: python -m benchmarks.friends [--hub 20000]

The peer starts from an array on disk, multiplies a slice of users at a time, and keeps as many
strangers for each as the job does. Both sides are timed as whole processes.
With --data FOLDER, gives Recall@10 on its train.csv and test.csv instead.
"""

import argparse
import csv
import sys
import timeit
from collections import defaultdict
from pathlib import Path

import numpy as np

from benchmarks.measure import blogrec, measure, report, scratch_site

_PEER_ROWS = 1000


def peer(arrays: Path, top: int) -> None:
    from scipy import sparse

    pairs = np.load(arrays)
    size = pairs.max() + 1
    graph = sparse.csr_matrix((np.ones(len(pairs), np.float32), pairs.T), shape=(size, size))
    graph += graph.T
    weights = 1 / np.log(np.maximum(graph.getnnz(axis=1), 2), dtype=np.float32)
    # Sinking friends and self inside the product is quicker than subtracting them after it.
    itself = sparse.identity(size, np.float32)
    left = sparse.hstack([graph, graph + itself], "csr")
    right = sparse.vstack([sparse.diags(weights) @ graph, itself * np.float32(-1e9)], "csr")
    lists = []
    for start in range(0, size, _PEER_ROWS):
        scores = left[start : start + _PEER_ROWS] @ right
        for first, last in zip(scores.indptr, scores.indptr[1:], strict=False):
            row = scores.data[first:last]
            best = np.argpartition(-row, top)[:top] if len(row) > top else np.arange(len(row))
            best = best[np.argsort(-row[best])]
            lists.append(scores.indices[first:last][best[row[best] > 0]])


def skewed_friendships(users: int, friendships: int, hub: int) -> np.ndarray:
    """Distinct pairs, and besides those `hub` friends for user 0."""
    from benchmarks.generated import skewed

    chance = np.random.default_rng(0)
    pairs = np.sort(skewed(chance, users, int(friendships * 2.4), 0.7).reshape(-1, 2))
    pairs = chance.permutation(np.unique(pairs[pairs[:, 0] < pairs[:, 1]], axis=0))[:friendships]
    spokes = np.column_stack([np.zeros(hub, int), 1 + chance.permutation(users - 1)[:hub]])
    return chance.permutation(np.unique(np.concatenate([pairs, spokes]), axis=0))


def speed(users: int, friendships: int, hub: int, repeats: int) -> None:
    import django

    pairs = skewed_friendships(users, friendships, hub)
    print(f"{len(pairs):,} friendships; the most friends: {np.bincount(pairs.ravel()).max():,}")
    with scratch_site() as home:
        np.save(home / "pairs.npy", pairs)
        lines = (f"{_name(one)},{_name(other)}\n" for one, other in pairs.tolist())
        (home / "pairs.csv").write_text("user,friend\n" + "".join(lines), "utf-8")
        print(f"import_friends: {blogrec('import_friends', home / 'pairs.csv')}")
        django.setup()
        from blogrec.core.models import Run

        theirs, ours = [], []
        for _ in range(repeats):
            ours.append(blogrec("run_job", "friends", "--force"))
            top = Run.objects.latest("pk").details["list_length"]
            arguments = ["--peer", home / "pairs.npy", "--top", top]
            theirs.append(measure([sys.executable, "-m", __spec__.name, *arguments]))
        best_peer, best = (min(costs, key=lambda cost: cost.seconds) for costs in (theirs, ours))
        print(f"scipy, top {top}: {best_peer}\nrun_job: {best}")
        job = min(run.step_seconds["run"] for run in Run.objects.filter(job="friends"))
        report("the job", job, best_peer.seconds, 2)
        report("the whole run_job", best.seconds, best_peer.seconds, 2)
        report("peak MB", max(cost.peak_mb for cost in ours), 2048, 1)
        by_friends = np.argsort(np.bincount(pairs.ravel()))
        for who, place in (("the median user", len(by_friends) // 2), ("the best connected", -1)):
            print(f"suggestions for {who}: {_serving_seconds(_name(by_friends[place])):.3f} s")


def _name(user: int) -> str:
    return f"u{user}" if user % 3 else f"读者{user}"


def _serving_seconds(username: str) -> float:
    from blogrec.accounts.models import User
    from recommend.friends.serving import people_for

    user = User.objects.get(username=username)
    return min(timeit.repeat(lambda: people_for(user), number=1, repeat=2))


def recall(data: Path) -> None:
    with scratch_site() as home:
        blogrec("import_friends", data / "train.csv")
        blogrec("run_job", "friends")
        blogrec("suggest_friends", "--all", output=home / "suggested.csv")
        suggested = _by_user(_pairs(home / "suggested.csv"))
    held_out = _pairs(data / "test.csv")
    hidden = _by_user(held_out + [(other, one) for one, other in held_out])
    shares = [len(friends & suggested[user]) / len(friends) for user, friends in hidden.items()]
    print(f"Recall@10: {np.mean(shares):.4f} over {len(shares):,} users")


def _pairs(path: Path) -> list[tuple[str, str]]:
    with path.open(newline="") as file:
        return [(row[0], row[1]) for row in csv.reader(file)][1:]


def _by_user(pairs: list[tuple[str, str]]) -> dict[str, set[str]]:
    grouped = defaultdict(set)
    for user, other in pairs:
        grouped[user].add(other)
    return grouped


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--users", type=int, default=100_000)
    parser.add_argument("--friendships", type=int, default=1_000_000)
    parser.add_argument("--hub", type=int, default=0, help="add a user with this many friends")
    parser.add_argument("--repeats", type=int, default=2)
    parser.add_argument("--data", type=Path)
    parser.add_argument("--peer", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("--top", type=int, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.peer:
        peer(options.peer, options.top)
    elif options.data:
        recall(options.data)
    else:
        speed(options.users, options.friendships, options.hub, options.repeats)
