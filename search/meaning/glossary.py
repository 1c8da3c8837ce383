"""Finding the terms of search/meaning/terms.py in a query."""

from functools import cache
from typing import NamedTuple

from hadoop.text.folding import fold
from hadoop.text.stop_words import STOP_WORDS
from hadoop.text.tokens import RUN_OR_WORD, cut, stem
from search.meaning.terms import TERMS
from search.parsing import Phrase

_MOST_TERMS = 4


class Translation(NamedTuple):
    term: str
    # How much of the query the term is.
    share: float
    # The usual one first.
    phrases: list[Phrase]


def translations(folded: str) -> list[Translation]:
    """Of whole words, and where terms overlap, of the first and longest."""
    words = [each for run, word in RUN_OR_WORD.findall(folded) for each in cut(run) or [word]]
    stems, table = list(map(stem, words)), _table()
    telling = sum(word not in STOP_WORDS for word in words) or 1
    found: list[Translation] = []
    start = 0
    while start < len(words) and len(found) < _MOST_TERMS:
        ends = range(min(start + 5, len(words)), start, -1)
        end = next((end for end in ends if "".join(stems[start:end]) in table), start + 1)
        if others := table.get("".join(stems[start:end])):
            share = sum(word not in STOP_WORDS for word in words[start:end]) / telling
            phrases = list(filter(None, map(Phrase.of, others)))
            found.append(Translation(" ".join(words[start:end]), share, phrases))
        start = end
    return found


@cache
def _table() -> dict[str, list[str]]:
    table: dict[str, list[str]] = {}
    for entry in filter(str.strip, TERMS.replace("\n", ";").split(";")):
        chinese, english = (fold(side).strip().split("/") for side in entry.split("="))
        for terms, others in ((chinese, english), (english, chinese)):
            for term in terms:
                key = "".join(run or stem(word) for run, word in RUN_OR_WORD.findall(term))
                table.setdefault(key, []).extend(others)
    return table
