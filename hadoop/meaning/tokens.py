"""Text to a model's token ids."""

from pathlib import Path
from typing import Protocol

from hadoop.meaning.folder import SENTENCEPIECE, TOKENIZER


class Tokenizer(Protocol):
    def __call__(self, text: str) -> list[int]:
        """The ids, between those that mark the start and the end."""


class HubTokenizer:
    """Any model's tokenizer.json."""

    def __init__(self, path: Path) -> None:
        import tokenizers

        self._tokenizer = tokenizers.Tokenizer.from_file(str(path)).compile()

    def __call__(self, text: str) -> list[int]:
        found = self._tokenizer.encode(
            text, padding=None, truncation=None, encode_special_tokens=True
        )
        return list(found.ids)


class SentencePieceTokenizer:
    """XLM-RoBERTa's vocabulary of 250,000 pieces, in far less memory than tokenizer.json takes."""

    _START, _END, _UNKNOWN = 0, 2, 3

    def __init__(self, path: Path) -> None:
        from sentencepiece import SentencePieceProcessor

        self._processor = SentencePieceProcessor(model_file=str(path))

    def __call__(self, text: str) -> list[int]:
        # The model numbers the pieces one higher, and has its own id for an unknown one.
        ids = [piece + 1 if piece else self._UNKNOWN for piece in self._processor.encode(text)]
        return [self._START, *ids, self._END]


def load_tokenizer(folder: Path) -> Tokenizer:
    if (folder / SENTENCEPIECE).exists():
        return SentencePieceTokenizer(folder / SENTENCEPIECE)
    return HubTokenizer(folder / TOKENIZER)
