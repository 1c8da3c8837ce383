"""tantivy, given the terms of blogrec's analyzer as text."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path

import tantivy

from hadoop.text import keys
from hadoop.text.folding import fold
from hadoop.text.tokens import RUN_OR_WORD, SHORT_RUN, cut, is_cjk, parts, stem


def terms(text: str) -> list[str]:
    """What hadoop/text/terms.py counts. = marks a word, ~ a spelling and _ a non-CJK pair."""
    found: list[str] = []
    last = ""
    for run, word in RUN_OR_WORD.findall(fold(text)):
        if run:
            found += [f"{last}_{run[0]}"] if last and not is_cjk(last) else []
            found += [*run, *map("".join, pairwise(run)), *(f"={w}" for w in cut(run) if w[1:])]
            found += [f"={run}"] if 1 < len(run) <= SHORT_RUN and len(cut(run)) > 1 else []
            last = run[-1]
        else:
            unit = stem(word)
            found += [unit, f"~{word}", f"{last}_{unit}"] if last else [unit, f"~{word}"]
            if not word.isalpha():
                found += [form for part in parts(word) for form in (stem(part), f"~{part}")]
            last = unit
    return found


def key_of(term: str) -> int:
    if term.startswith("~"):
        return keys.spelling_key(term[1:])
    if term.startswith("="):
        return keys.word_key(keys.term_key(term[1:]))
    return keys.term_key(term if is_cjk(term) and "_" not in term else term.split("_"))


class Peer:
    def __init__(self, folder: Path) -> None:
        fields = tantivy.SchemaBuilder()
        fields.add_text_field("terms", tokenizer_name="whitespace", index_option="freq")
        self._schema = fields.build()
        folder.mkdir()
        self._index = tantivy.Index(self._schema, str(folder))

    def index(self, posts: Iterable[tuple[str, str]]) -> None:
        writer = self._index.writer(512 * 2**20)
        for text in _analyzed(posts):
            writer.add_document(tantivy.Document(terms=text))
        writer.commit()
        writer.wait_merging_threads()
        self._index.reload()
        self._searcher = self._index.searcher()

    def search(self, wanted: list[str], *, count: bool) -> None:
        each = (tantivy.Query.term_query(self._schema, "terms", term, "freq") for term in wanted)
        query = tantivy.Query.boolean_query([(tantivy.Occur.Should, one) for one in each])
        self._searcher.search(query, 10, count=count)


def _analyzed(posts: Iterable[tuple[str, str]]) -> Iterator[str]:
    return (" ".join(terms(title) * 3 + terms(text)) for title, text in posts)
