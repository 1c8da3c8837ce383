"""Embeds posts, from shards of JSON lines, each `[post, text]`. There is nothing to reduce.

The part files hold, for each post, base64 of its passages' spans and of their vectors.
"""

import base64
from collections.abc import Iterator
from pathlib import Path

import orjson

from hadoop.base import BlockJob
from hadoop.meaning.encoder import TextModel


class PostVectors(BlockJob):
    def configure_args(self) -> None:
        super().configure_args()
        self.add_passthru_arg("--model", help="the folder of a converted text model")

    def mapper_raw(self, path: str, uri: str) -> Iterator[tuple[int, list[str]]]:
        model = TextModel(Path(self.options.model))
        with Path(path).open("rb") as shard:
            for post, text in map(orjson.loads, shard):
                yield post, [base64.b64encode(part).decode() for part in model.embed(text)]
