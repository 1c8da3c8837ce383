"""What a query means to the text model, if it means anything."""

import random
import re
import string
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from blogrec.core.languages import Language
from blogrec.meaning.text_model import TextModel
from hadoop.text.folding import fold
from hadoop.text.stop_words import STOP_WORDS
from hadoop.text.tokens import RUN_OR_WORD, WORD, is_cjk, known_words
from search.meaning import glossary
from search.meaning.glossary import Translation
from search.parsing import Query, without_operators

# The model's tokenizer cuts words into longer pieces than it cuts random letters.
_LETTERS_PER_TOKEN = 2.4
# The share of a query that must be words.
_LEAST_WORDED = 0.5
_SYMBOL = re.compile(r"[+#]|\.[a-z]")


class Meaning(NamedTuple):
    # The less the model makes of the query, the shorter this is, and so the lower its cosines.
    vector: np.ndarray
    # Of the model.
    version: str
    language: str
    translations: list[Translation]


def meaning_of(model: TextModel, text: str, query: Query) -> Meaning | None:
    """None for nonsense, which is always close to something, and where only the letter counts."""
    sought = " ".join(without_operators(text).split())
    folded = fold(sought)
    if _is_literal(folded, query):
        return None
    translations = glossary.translations(folded)
    if sum(each.share for each in translations) < _LEAST_WORDED and not _is_worded(model, folded):
        return None
    glossed = " ".join([sought, *(each.phrases[0].text for each in translations)])
    # Chinese borrows English words freely, but not the other way around.
    language = Language.CHINESE if any(map(is_cjk, folded)) else Language.ENGLISH
    return Meaning(_encoded(model, glossed), model.version, language, translations)


def are_real_words(model: TextModel, typed: str, corrected: str) -> bool:
    """Whether the words that a correction replaces need none, though no post has them."""
    folded = fold(typed)
    terms = {word for each in glossary.translations(folded) for word in WORD.findall(each.term)}
    replaced = set(WORD.findall(folded)) - set(WORD.findall(fold(corrected))) - terms
    return all(_is_common(model, word) for word in replaced)


def _is_common(model: TextModel, word: str) -> bool:
    return any(
        len(form) > 2 and model.count_tokens(form) == 1 for form in (word, word.removesuffix("s"))
    )


def _is_literal(folded: str, query: Query) -> bool:
    """To the model, C++ is much like C#, and 1902 like 1911."""
    names = [word for word in WORD.findall(folded) if not word.isalpha()]
    has_symbol = any(map(_SYMBOL.search, names))
    return bool(query.phrases or query.is_starred or has_symbol or (names and query.keywords))


def _is_worded(model: TextModel, folded: str) -> bool:
    runs, words = zip(("", ""), *RUN_OR_WORD.findall(folded), strict=True)
    chinese = [word for run in runs for word in known_words(run)]
    latin = [word for word in words if word.isalpha()]
    if STOP_WORDS.issuperset([*chinese, *latin]):
        return False
    if len(folded) == 1:
        return bool(chinese)
    # In units of about a word: two characters, or one word of letters.
    worded = sum(len(word) for word in chinese if len(word) > 1 or word in STOP_WORDS) / 2
    if sum(map(len, latin)) > _LETTERS_PER_TOKEN * model.count_tokens(" ".join(latin)):
        worded += len(latin)
    else:
        worded += sum(_is_common(model, word) for word in latin)
    return worded >= _LEAST_WORDED * (sum(map(len, chinese)) / 2 + len(latin))


# Turning a page or choosing a filter asks again.
@lru_cache(maxsize=256)
def _encoded(model: TextModel, text: str) -> np.ndarray:
    vector, noise = model.encode([text])[0], _noise(model)
    return vector - (vector @ noise) * noise


@lru_cache(maxsize=1)
def _noise(model: TextModel) -> np.ndarray:
    """The direction that nonsense takes.

    Short queries and nearly empty posts lean that way too, and would find each other for it.
    """
    chance = random.Random(0)
    alphabets = [string.ascii_lowercase, [chr(code) for code in range(0x4E00, 0x9FA6)]]
    texts = ["".join(chance.choices(each, k=size)) for each in alphabets for size in range(3, 11)]
    mean = model.encode(texts).mean(axis=0)
    return mean / np.linalg.norm(mean)
