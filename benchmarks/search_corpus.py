"""Posts and queries for timing search, the same on every run."""

import random
import re
from collections.abc import Iterator, Sequence
from importlib.resources import files
from pathlib import Path

import numpy as np
import orjson

QUERIES = 1000


def read_lines(path: Path) -> list[dict]:
    return [orjson.loads(line) for line in path.read_bytes().splitlines()]


class Generated:
    """Seven posts in ten draw words from jieba's dictionary by frequency; the rest are Latin."""

    def __init__(self) -> None:
        self._chance = np.random.default_rng(0)
        entries = [line.split() for line in (files("jieba") / "dict.txt").open(encoding="utf-8")]
        syllables = [first + second for first in "bcdfghklmnprstvz" for second in "aeiou"]
        sizes = self._chance.integers(2, 5, 50_000)
        latin = ["".join(self._chance.choice(syllables, size)) + " " for size in sizes]
        self._languages = [
            (np.array([e[0] for e in entries], object), np.cumsum([int(e[1]) for e in entries])),
            (np.array(latin, object), np.cumsum(1 / np.arange(2, len(latin) + 2))),
        ]

    def _words(self, is_latin: bool, count: int) -> list[str]:
        words, shares = self._languages[is_latin]
        return words[np.searchsorted(shares, self._chance.random(count) * shares[-1])].tolist()

    def posts(self, count: int) -> Iterator[tuple[str, str]]:
        for number in range(count):
            is_latin = number % 10 >= 7
            words = self._words(is_latin, int(self._chance.integers(60, 240)))
            clauses = ("".join(words[start : start + 8]) for start in range(6, len(words), 8))
            yield "".join(words[:6]), (", " if is_latin else "，").join(clauses)

    def queries(self) -> list[str]:
        """Half are one to three keywords, half as long as questions."""
        sizes = [1, 2, 3, 6, 9, 12]
        return ["".join(self._words(n % 10 >= 7, sizes[n % 6])) for n in range(QUERIES)]


class Reshuffled:
    """Each post is ten sentences from one of the folders, and the queries are theirs."""

    def __init__(self, folders: Sequence[Path]) -> None:
        self._chance, self._folders = random.Random(0), folders

    def posts(self, count: int) -> Iterator[tuple[str, str]]:
        sets = [read_lines(folder / "posts.jsonl") for folder in self._folders]
        sentences = [
            [part for post in posts for part in re.split(r"(?<=。)|(?<=\. )", post["text"])]
            for posts in sets
        ]
        for number in range(count):
            title = self._chance.choice(sets[number % len(sets)])["title"]
            yield title, "".join(self._chance.choices(sentences[number % len(sets)], k=10))

    def queries(self) -> list[str]:
        asked = [q["text"] for f in self._folders for q in read_lines(f / "queries.jsonl")]
        return self._chance.sample(asked, min(QUERIES, len(asked)))
