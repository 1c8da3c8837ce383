"""A term is known by a 48-bit key, which numpy can work out for millions of terms at once."""

from collections.abc import Iterable
from functools import lru_cache, reduce
from hashlib import blake2b
from typing import Any

from hadoop.text.tokens import is_cjk

KEY_BITS = 48
_WORD_MASK = 2**64 - 1


def joined(first: Any, second: Any) -> Any:
    """The key of one term followed by another. Takes ints, or arrays of uint64."""
    mixed = (first * 0x9E3779B97F4A7C15 + second) & _WORD_MASK
    mixed = ((mixed ^ (mixed >> 31)) * 0xBF58476D1CE4E5B9) & _WORD_MASK
    return mixed >> (64 - KEY_BITS)


def character_key(code: Any) -> Any:
    return joined(code, 1)


def text_key(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(), digest_size=KEY_BITS // 8).digest())


@lru_cache(maxsize=20_000)
def unit_key(unit: str) -> int:
    return character_key(ord(unit)) if is_cjk(unit) else text_key(unit)


def term_key(units: Iterable[str]) -> int:
    """Of units in a row."""
    return reduce(joined, map(unit_key, units))


def word_key(characters_key: Any) -> Any:
    """Of a Chinese word. It differs from its pair's, which 东北大学 has as much as 北大 does."""
    return joined(characters_key, 2)


def inner_key(key: int) -> int:
    """Of a word or a pair inside an identifier. Phrases and exclusions don't look there."""
    return joined(key, 3)


def option_key(name: str) -> int:
    return text_key(f"-{name}")


def spelling_key(word: str) -> int:
    """Of a word as it was written, unstemmed: what prefixes and corrections look for."""
    return text_key(f"~{word}")


def dictionary_key(word: str) -> int:
    return text_key(f"={word}")
