"""Words that staff want kept whole. They may mix scripts and symbols, as in B站 or A*."""

import re
from collections.abc import Iterable, Iterator

from hadoop.text.folding import fold
from hadoop.text.tokens import splits_a_word


class Dictionary:
    def __init__(self, words: Iterable[str] = ()) -> None:
        self.words = frozenset(filter(None, (" ".join(fold(word).split()) for word in words)))
        if self.words:
            import jieba

            # Holds these words alone, so it is ready at once and finds any number in one pass.
            self._tokenizer = jieba.Tokenizer()
            self._tokenizer.initialized = True
            for word in self.words:
                self._tokenizer.add_word(word, freq=1)
            letters = re.escape("".join(set("".join(self.words))))
            self._stretches = re.compile(f"[{letters}]{{{min(map(len, self.words))},}}")

    def find(self, folded: str) -> Iterator[tuple[int, str]]:
        """Each occurrence and its place, in order, the longest first where several start."""
        if not self.words:
            return
        for stretch in self._stretches.finditer(folded):
            for first, lasts in self._tokenizer.get_DAG(stretch[0]).items():
                for last in reversed(lasts):
                    word, start = stretch[0][first : last + 1], stretch.start() + first
                    if word in self.words and not (
                        splits_a_word(folded, start) or splits_a_word(folded, start + len(word))
                    ):
                        yield start, word
