"""The one computation of vectors, for queries, the 5-second task and the job alike."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hadoop.meaning import passages
from hadoop.meaning.folder import Manifest
from hadoop.meaning.tokens import load_tokenizer

# A stored vector is a unit vector times this, rounded to int8.
SCALE = 127
_MARKS = 2


class Embedded(NamedTuple):
    """A text's passages."""

    # Little-endian uint32: where each starts and ends in the text.
    spans: bytes
    # A row of int8 for each.
    vectors: bytes


def version_of(manifest: Manifest) -> str:
    return f"{manifest.digest}.{passages.VERSION}"


class TextModel:
    """Computes on one thread. Threads that share it take turns."""

    def __init__(self, folder: Path) -> None:
        import ctranslate2

        self._manifest = Manifest.read(folder)
        self.version = version_of(self._manifest)
        self.dimensions = self._manifest.dimensions
        # First, so that the weights can reuse the memory that parsing it frees.
        self._tokenize = load_tokenizer(folder)
        self._encoder = ctranslate2.Encoder(str(folder), intra_threads=1)

    def encode(self, texts: Iterable[str]) -> np.ndarray:
        """A float32 row of length 1 for each text, of which the first 128 tokens count."""
        # One at a time: on a CPU a batch is no quicker, and keeps more memory afterwards.
        rows = [self._encode(text) for text in texts]
        return np.array(rows, np.float32).reshape(-1, self.dimensions)

    def embed(self, text: str) -> Embedded:
        """For a post's `passages.text_of`."""
        spans = passages.cut(text, self.count_tokens, self._manifest.most_tokens - _MARKS)
        rows = self.encode(text[start:end] for start, end in spans)
        return Embedded(
            np.array(spans, "<u4").tobytes(), np.rint(rows * SCALE).astype(np.int8).tobytes()
        )

    def count_tokens(self, text: str) -> int:
        return len(self._tokenize(text)) - _MARKS

    def _encode(self, text: str) -> np.ndarray:
        # A query may hold half of a surrogate pair, which the tokenizers refuse.
        *ids, end = self._tokenize(text.encode(errors="ignore").decode())
        output = self._encoder.forward_batch([[*ids[: self._manifest.most_tokens - 1], end]])
        states = np.array(output.last_hidden_state)[0]
        row = states[0] if self._manifest.pooling == "cls" else states.mean(axis=0)
        return row / np.linalg.norm(row)
