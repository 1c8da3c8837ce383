"""Text analysis, shared by content neighbors and search."""

import re
import unicodedata

import rjieba
import Stemmer

_RUNS = re.compile(r"([\u3400-\u9fff]+)|([^\W_\u3400-\u9fff]+)")
_stemmer = Stemmer.Stemmer("english")


def words(text: str) -> list[str]:
    """Folded words in order: jieba's for Chinese, stems for the rest."""
    found: list[str] = []
    for han, other in _RUNS.findall(unicodedata.normalize("NFKC", text).casefold()):
        found += rjieba.cut(han) if han else [_stemmer.stemWord(other)]
    return found
