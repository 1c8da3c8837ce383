"""Generated input of a realistic shape, the same on every run."""

from pathlib import Path

import numpy as np
import polars as pl

_LAST_SECOND = 1_767_225_600


def skewed(chance: np.random.Generator, choices: int, count: int, power: float) -> np.ndarray:
    """Draws whose k-th most common value has a share near k ** -power."""
    weights = (np.arange(choices) + 10.0) ** -power
    return chance.permutation(choices)[chance.choice(choices, count, p=weights / weights.sum())]


def write_events(path: Path, events: int, users: int, posts: int) -> None:
    """Distinct events over 90 days: half views, a third likes, the rest favorites."""
    chance, drawn = np.random.default_rng(0), int(events * 1.3)
    frame = pl.DataFrame(
        {
            "user": skewed(chance, users, drawn, 0.6),
            "post": skewed(chance, posts, drawn, 0.9),
            "event": chance.choice(["view", "like", "favorite"], drawn, p=[1 / 2, 1 / 3, 1 / 6]),
            "time": _LAST_SECOND - chance.integers(0, 90 * 86400, drawn),
        }
    )
    frame = frame.unique(["user", "post", "event"], keep="first", maintain_order=True).head(events)
    # A name is one character and a number, and every third user's is Chinese.
    sign = pl.when(pl.col("user") % 3 == 0).then(pl.lit("客")).otherwise(pl.lit("u"))
    named = frame.with_columns(user=pl.format("{}{}", sign, "user"), post=pl.format("p{}", "post"))
    named.write_csv(path)
