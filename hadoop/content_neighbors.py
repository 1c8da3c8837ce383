"""Each post's neighbors in subject: by TF-IDF and, given subjects, by meaning.

mapper:  file of text blocks -> (every partition, term counts)
reducer: post id -> {"posts": [...], "scores": [...], "terms": [...], "weights": [...]}
         -1, -2, ... -> {"terms": [...], "counts": [posts that have each, ...]}

The vectors and counts let a later post find its neighbors before the next run.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from hadoop.base import BlockJob
from hadoop.blocks import Block, join_blocks, read_blocks
from hadoop.kernels import content, meanings

SUBJECTS_FILE = "subjects"
_TERMS_A_LINE = 50_000


class ContentNeighbors(BlockJob):
    def configure_args(self) -> None:
        super().configure_args()
        self.add_passthru_arg("--posts", type=int, help="how many posts there are")
        self.add_passthru_arg("--top", type=int, default=0, help="neighbors kept; 0 keeps all")
        self.add_passthru_arg("--subjects", help="folder with a file of centered subjects")

    def mapper_raw(self, path: str, _: str) -> Iterator[tuple[int, Block]]:
        for texts in read_blocks(Path(path)):
            counts = content.term_counts(texts, self.options.posts)
            for partition in range(self.options.partitions):
                yield partition, counts

    def reducer(self, partition: int, blocks: Iterator[Block]) -> Iterator[tuple[int, Any]]:
        options, counts = self.options, join_blocks(blocks)
        known = content.frequencies(counts)
        vectors = content.vectors_of(counts, known, options.posts)
        del counts
        subjects = meanings.no_subjects()
        if options.subjects:
            subjects = join_blocks(read_blocks(Path(options.subjects, SUBJECTS_FILE)))
        posts = np.union1d(vectors["post"], subjects["post"])
        posts = posts[posts % options.partitions == partition]
        for ids, rows in content.nearest(vectors, subjects, posts, options.top, options.threads):
            starts, ends = (
                np.searchsorted(vectors["post"], ids, side) for side in ("left", "right")
            )
            for row, post in enumerate(ids.tolist()):
                near, own = slice(*rows.indptr[row : row + 2]), slice(starts[row], ends[row])
                found = {"posts": rows.indices[near], "scores": rows.data[near]}
                yield (
                    post,
                    found | {"terms": vectors["term"][own], "weights": vectors["weight"][own]},
                )
        if partition == 0:
            for line, start in enumerate(range(0, len(known["term"]), _TERMS_A_LINE), 1):
                part = slice(start, start + _TERMS_A_LINE)
                yield -line, {"terms": known["term"][part], "counts": known["posts"][part]}


if __name__ == "__main__":
    ContentNeighbors.run()
