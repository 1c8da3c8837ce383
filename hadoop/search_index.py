"""Builds the inverted index from shards of JSON lines, each a `Document`.

The mapper emits (["postings", partition], postings) and (["words", initial], spellings).
The part files hold:

    "terms:<first bits of a key>", "term:<key>"    base64 of a row of kernels/postings.py
    "words:<initial>"                              {spelling: occurrences}
    "totals"                                       {"last_post": id, "average_length": units}
"""

import base64
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
import orjson

from hadoop.base import BlockJob
from hadoop.blocks import Block
from hadoop.kernels import postings
from hadoop.text.dictionary import Dictionary
from hadoop.text.terms import MOST_POSTS, Document, count_terms

DICTIONARY_FILE = "words.json"
_BATCH_BYTES = 6 * 2**20


class SearchIndex(BlockJob):
    def configure_args(self) -> None:
        super().configure_args()
        self.add_passthru_arg("--dictionary", help=f"the folder of {DICTIONARY_FILE}")
        self.add_passthru_arg("--bits", type=int, help="how much of a key chooses its row")

    def mapper_raw(self, path: str, uri: str) -> Iterator[tuple[Any, Block]]:
        words = Path(self.options.dictionary, DICTIONARY_FILE).read_bytes()
        dictionary = Dictionary(orjson.loads(words))
        for documents in _batches(Path(path)):
            terms = count_terms(documents, dictionary)
            posts = np.array([document.post for document in documents], np.uint32)
            blocks = postings.split_terms(terms, posts, self.options.bits, self.options.partitions)
            for partition, block in enumerate(blocks):
                yield ["postings", partition], block
            for initial, group in groupby(sorted(terms.spellings.items()), lambda row: row[0][0]):
                packed = np.frombuffer(orjson.dumps(dict(group)), np.uint8)
                yield ["words", initial], {"json": packed}

    def reducer(self, key: Any, values: Iterable[Block]) -> Iterator[tuple[str, Any]]:
        kind, which = key
        if kind == "words":
            spellings: Counter[str] = Counter()
            for block in values:
                spellings.update(orjson.loads(block["json"].tobytes()))
            yield postings.spellings_row(which), dict(sorted(spellings.items()))
            return
        blocks = list(values)
        if which == 0:
            last_post, average_length = postings.totals(blocks)
            yield "totals", {"last_post": last_post, "average_length": average_length}
        for name, row in postings.pack_rows(blocks, self.options.bits):
            yield name, base64.b64encode(row).decode()


def _batches(shard: Path) -> Iterator[list[Document]]:
    with shard.open("rb") as file:
        while lines := file.readlines(_BATCH_BYTES):
            for start in range(0, len(lines), MOST_POSTS):
                yield [Document(*orjson.loads(line)) for line in lines[start : start + MOST_POSTS]]
