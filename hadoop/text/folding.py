"""Folding away width, case, accents and Traditional forms, one character at a time.

No character's fold depends on its neighbors, so a query folds just as the text around it did,
and a place in folded text leads back to a place in the original.
"""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from itertools import accumulate

import opencc

# Folding leaves none of these in text, so they are free to mark places in it.
FIELD_END, WORD_MARK = "\x00", "\x01"

# Latin accents, variation selectors and invisible joiners. Kana keep their voicing marks.
_DROPPED = re.compile("[\u0300-\u036f\ufe00-\ufe0f\u00ad\u200b-\u200d\u2060\ufeff]")
# What neither Unicode nor OpenCC folds without context. Taiwan's table would make 么 into 幺.
_SPECIAL = dict(zip("øłđı’妳瞭藉甦痺么", "oldi'你了借苏痹么", strict=True)) | {"æ": "ae", "œ": "oe"}


@cache
def _converters() -> list[opencc.OpenCC]:
    return [opencc.OpenCC(name) for name in ("t2s", "tw2s", "hk2s")]


def _simplified(char: str) -> str:
    if char in _SPECIAL:
        return _SPECIAL[char]
    if char >= "\u3400":
        for converter in _converters():
            if (converted := converter.convert(char)) != char:
                return converted
    return char


class _Folds(dict[int, str]):
    def __missing__(self, code: int) -> str:
        if unicodedata.category(chr(code)) in ("Cc", "Cs", "Co", "Cn"):
            if code < 0x100:
                self[code] = " "
            return " "
        plain = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", chr(code)).casefold())
        plain = unicodedata.normalize("NFC", _DROPPED.sub("", plain))
        # Twice, since a variant may lead to a form that is itself Traditional.
        self[code] = "".join(_simplified(_simplified(char)) for char in plain)
        return self[code]


_folds = _Folds()


def fold(text: str) -> str:
    return text.translate(_folds)


def fold_with_starts(text: str) -> tuple[str, Sequence[int]]:
    """`fold(text)`, and where each character, and then the end, falls in it."""
    folded = fold(text)
    # If nothing was dropped and the length is the same, nothing grew either.
    if len(folded) == len(text) and not _DROPPED.search(text):
        return folded, range(len(text) + 1)
    return folded, [0, *accumulate(map(len, map(_folds.__getitem__, map(ord, text))))]
