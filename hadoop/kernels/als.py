"""Implicit-feedback matrix factorization (Hu, Koren and Volinsky 2008)."""

from dataclasses import asdict, dataclass, fields
from functools import cached_property

import numpy as np

from hadoop.blocks import Block
from hadoop.kernels.visits import by_user


@dataclass(frozen=True)
class AlsSettings:
    factors: int = 50
    iterations: int = 10
    regularization: int = 10
    # A visit is trusted 1 + confidence x weight times as much as the lack of one.
    confidence: int = 10

    def as_arrays(self) -> Block:
        """To be kept with the factors, which mean nothing under other settings."""
        return {name: np.array(value) for name, value in asdict(self).items()}


def train(visits: Block, settings: AlsSettings, threads: int) -> Block:
    """`post` ids and their `vector`s. Readers' vectors are worked out when they are needed."""
    from implicit.cpu.als import AlternatingLeastSquares
    from threadpoolctl import threadpool_limits

    posts, columns = np.unique(visits["post"], return_inverse=True)
    if not len(posts):
        return {"post": posts, "vector": np.empty((0, settings.factors), np.float32)}
    trust = 1 + settings.confidence * visits["weight"]
    with threadpool_limits(1, "blas"):
        model = AlternatingLeastSquares(
            factors=settings.factors,
            regularization=settings.regularization,
            iterations=settings.iterations,
            num_threads=threads,
            random_state=0,
        )
        model.fit(by_user(visits | {"post": columns}, len(posts), trust), show_progress=False)
    return {"post": posts, "vector": model.item_factors}


class Factors:
    def __init__(self, rows: Block) -> None:
        settings = AlsSettings(**{one.name: rows[one.name].item() for one in fields(AlsSettings)})
        # The extra last row is the zero vector of every post that is newer than the model.
        size = int(rows["post"].max(initial=-1)) + 2
        self._vectors = np.zeros((size, settings.factors), np.float32)
        self._vectors[rows["post"]] = rows["vector"].reshape(-1, settings.factors)
        self._settings = settings

    def for_reader(self, posts: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """Every post's score, from one exact least-squares step on the reader's visits."""
        known = self._vectors.take(posts, axis=0, mode="clip")
        extra = self._settings.confidence * weights
        # The Woodbury identity: a system as large as the history, not as the factors.
        spread = known @ self._inverse
        target = (1 + extra) @ spread
        correction = np.linalg.solve(np.diag(1 / extra) + spread @ known.T, known @ target)
        return self._vectors @ (target - correction @ spread).astype(np.float32)

    @cached_property
    def _inverse(self) -> np.ndarray:
        ridge = self._settings.regularization * np.eye(self._settings.factors)
        return np.linalg.inv(self._vectors.T @ self._vectors + ridge)
