"""A converted model on disk: CTranslate2's files, a tokenizer, and a manifest that lists them."""

import hashlib
import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

MANIFEST = "blogrec-model.json"
WEIGHTS = "model.bin"
TOKENIZER = "tokenizer.json"
SENTENCEPIECE = "sentencepiece.bpe.model"


class DamagedModel(Exception):
    pass


@dataclass(frozen=True)
class Manifest:
    name: str
    dimensions: int
    most_tokens: int
    # "mean" of the tokens' states, or the first token's, "cls".
    pooling: str
    # File name -> SHA-256.
    files: dict[str, str]

    @property
    def digest(self) -> str:
        """Of what decides the vectors, so it is the same wherever the model was converted."""
        files = [self.files.get(name) for name in (WEIGHTS, TOKENIZER, SENTENCEPIECE)]
        facts = json.dumps([files, self.dimensions, self.most_tokens, self.pooling])
        return hashlib.sha256(facts.encode()).hexdigest()[:16]

    def write(self, folder: Path) -> None:
        (folder / MANIFEST).write_text(json.dumps(asdict(self) | {"digest": self.digest}, indent=2))

    @classmethod
    def read(cls, folder: Path) -> Self:
        try:
            fields = json.loads((folder / MANIFEST).read_bytes())
            digest = fields.pop("digest")
            manifest = cls(**fields)
            plain_names = all(Path(name).name == name for name in manifest.files)
            if manifest.digest != digest or not plain_names:
                raise ValueError(digest)
        except (OSError, ValueError, TypeError, KeyError, AttributeError):
            raise DamagedModel(f"{MANIFEST} is missing or altered.") from None
        return manifest

    def verify(self, folder: Path) -> None:
        """CTranslate2 would load altered weights without a word."""
        for name, expected in self.files.items():
            try:
                found = file_digest(folder / name)
            except OSError as error:
                raise DamagedModel(f"{name} can't be read: {error.strerror}.") from None
            if found != expected:
                raise DamagedModel(f"{name} is truncated or altered.")


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
