"""Splitting folded text.

A unit is one Chinese, Japanese or Korean character, or one stemmed word of another script.
"""

import re
from functools import lru_cache

import rjieba
import Stemmer

from hadoop.text.folding import fold

CJK_RANGES = [
    *[(0x3007, 0x3007), (0x3041, 0x3096), (0x30A1, 0x30FA), (0x30FC, 0x30FC)],
    *[(0x3400, 0x4DBF), (0x4E00, 0x9FFF), (0xAC00, 0xD7A3), (0x20000, 0x323AF)],
]
# A run of CJK characters up to this long is a word, like 南大, whatever jieba makes of it.
SHORT_RUN = 4
_CJK = "".join(f"{chr(first)}-{chr(last)}" for first, last in CJK_RANGES)
_ALNUM = rf"[^\W_{_CJK}]"
_WORD = (
    rf"(?:{_ALNUM}+"
    # What keeps a name or a number whole: node.js, 3.11.2, c++, c#.
    rf"(?:\.(?:js|net|io)(?!{_ALNUM})|(?:(?<=\d)\.\d+)+"
    rf"|(?<=[a-z])\+\+|(?<=(?<!{_ALNUM})[a-z])#)?"
    rf"|\.net(?!{_ALNUM}))"
)
_POSSESSIVE = rf"(?:'s(?!{_ALNUM}))?"

WORD = re.compile(rf"({_WORD}){_POSSESSIVE}")
# Group 1 is a run of CJK characters, group 2 a word.
RUN_OR_WORD = re.compile(rf"([{_CJK}]+)|({_WORD}){_POSSESSIVE}")
is_cjk = re.compile(f"[{_CJK}]").match
is_word_character = re.compile(_ALNUM).match

_UNIT = re.compile(rf"([{_CJK}]|{_WORD}){_POSSESSIVE}")
_PART = re.compile(r"[^\W\d_]{2,}|\d{2,}(?:\.\d+)*")
_stemmer = Stemmer.Stemmer("english", 0)


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    return _stemmer.stemWord(word) if word.isalpha() else word


def parts(word: str) -> list[str]:
    """What else finds a compound: mysql for mysql8, node and nodejs for node.js."""
    if word.isalpha() or word[0] == "." or word.replace(".", "").isdigit():
        return []
    found = _PART.findall(word)
    if word.endswith(".net"):
        found[-1] = ".net"
    elif word.endswith(".js"):
        found.append(word.replace(".", ""))
    return found


def cut(folded: str) -> list[str]:
    """jieba's words, from its Rust port."""
    return rjieba.cut(folded)


def known_words(folded: str) -> list[str]:
    """Like `cut`, but what jieba's dictionary lacks comes in single characters."""
    return rjieba.cut(folded, hmm=False)


def units(folded: str) -> list[str]:
    return list(map(stem, _UNIT.findall(folded)))


def words(text: str) -> list[str]:
    """Folded words in order: jieba's for Chinese, stems for the rest."""
    found: list[str] = []
    for run, word in RUN_OR_WORD.findall(fold(text)):
        if run:
            found += cut(run)
        else:
            found.append(stem(word))
    return found


def splits_a_word(text: str, place: int) -> bool:
    return bool(place and is_word_character(text, place - 1) and is_word_character(text, place))
