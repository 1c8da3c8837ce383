from collections.abc import Iterable
from itertools import count
from pathlib import Path

import numpy as np
import orjson

from blogrec.core.progress import progress
from blogrec.core.registry import Plan, Stage, Workspace
from blogrec.meaning import vectors
from hadoop.search_index import DICTIONARY_FILE
from hadoop.text.terms import Document
from search.source import Snapshot, analyzer_version, dictionary_words

STAGE = "index"
STAMPS_FILE = "stamps"
# Of the posts' text: for one map task, one reduce key, and one row of the index.
_SHARD_BYTES = 16 * 2**20
_PARTITION_BYTES = 8 * 2**20
_ROW_BYTES = 4096


def plan_index(workspace: Workspace) -> Plan:
    words, snapshot = dictionary_words(), Snapshot()
    dictionary = workspace.input / "dictionary"
    dictionary.mkdir()
    (dictionary / DICTIONARY_FILE).write_bytes(orjson.dumps(words))
    stamps = sorted(snapshot.stamps.items())
    np.array(stamps, "<i8").tofile(workspace.input / STAMPS_FILE)

    posts = progress([post for post, _ in stamps], "Exporting", unit="post")
    shards = _write_shards(workspace.input, snapshot.documents(posts))
    size = sum(shard.stat().st_size for shard in shards)
    bits = max((size // _ROW_BYTES).bit_length(), 4)
    stage = Stage(
        STAGE,
        "hadoop.search_index:SearchIndex",
        shards,
        {"bits": bits},
        shipped={"dictionary": dictionary},
        partitions=size // _PARTITION_BYTES + 1,
        whole_files=True,
    )
    # With the vectors' stamp, so that new vectors alone are a reason to run.
    details = {"bits": bits, "analyzer": analyzer_version(words), "vectors": list(vectors.stamp())}
    return Plan([stage], len(stamps), details)


def _write_shards(folder: Path, documents: Iterable[Document]) -> list[Path]:
    lines = (orjson.dumps(tuple(document)) + b"\n" for document in documents)
    paths = (folder / f"posts-{number:05}.jsonl" for number in count())
    shards = []
    for first_line in lines:
        shards.append(next(paths))
        with shards[-1].open("wb") as file:
            size = file.write(first_line)
            while size < _SHARD_BYTES and (line := next(lines, None)):
                size += file.write(line)
    return shards
