"""item-cf beside the `implicit` library: python -m benchmarks.item_cf [--events 10000000]

The peer starts from arrays on disk, finds 100 neighbors a post and everyone's top 20.
Both sides are timed as whole processes.
"""

import argparse
import sys
from pathlib import Path

import numpy as np

from benchmarks.measure import blogrec, measure, report, scratch_site


def peer(arrays: Path) -> None:
    from implicit.nearest_neighbours import ItemItemRecommender
    from scipy import sparse

    events = np.load(arrays)
    scores = sparse.csr_matrix((events["score"], (events["user"], events["post"])))
    model = ItemItemRecommender(K=100)
    model.fit(scores, show_progress=False)
    model.recommend(np.arange(scores.shape[0]), scores, N=20)


def save_arrays(events: Path, arrays: Path) -> None:
    import polars as pl

    scored = pl.read_csv(events).filter(pl.col("event") != "view")
    columns = scored.select(
        pl.col("user", "post").str.slice(1).cast(pl.Int32),
        score=pl.when(pl.col("event") == "like").then(0.4).otherwise(0.6),
    )
    np.savez(arrays, allow_pickle=False, **{one.name: one.to_numpy() for one in columns})


def main(events: int, repeats: int) -> None:
    import django

    from benchmarks.generated import write_events

    with scratch_site() as home:
        write_events(home / "events.csv", events, users=events // 10, posts=20_000)
        save_arrays(home / "events.csv", home / "events.npz")
        blogrec("import_events", home / "events.csv", "--create-posts")
        django.setup()
        from blogrec.core.models import Run

        theirs, ours = [], []
        for _ in range(repeats):
            theirs.append(
                measure([sys.executable, "-m", __spec__.name, "--peer", home / "events.npz"])
            )
            ours.append(blogrec("run_job", "recommend", "--algorithm=item-cf", "--force"))
        best_peer, best = (min(costs, key=lambda cost: cost.seconds) for costs in (theirs, ours))
        print(f"implicit: {best_peer}\nrun_job: {best}")
        job = min(run.step_seconds["run"] for run in Run.objects.filter(job="recommend"))
        report("the job", job, best_peer.seconds, 0.8)
        report("the whole run_job", best.seconds, best_peer.seconds, 1)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--events", type=int, default=1_000_000)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--peer", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.peer:
        peer(options.peer)
    else:
        main(options.events, options.repeats)
