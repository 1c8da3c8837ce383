"""Readable URL names that keep Chinese and emoji."""

import re
import unicodedata
from collections.abc import Iterable

MAX_LENGTH = 120
# Leaves room for the number that tells two alike apart.
CHOSEN_LENGTH = 110
_STEM_LENGTH = 80
_USABLE = re.compile(rf"(?!\.+$)[\w.\u2600-\u27bf\U0001f000-\U0001faff-]{{1,{CHOSEN_LENGTH}}}")


def usable_slug(wanted: str) -> str:
    """As written if an address can hold that, or else slugified. It may come out empty."""
    return wanted if _USABLE.fullmatch(wanted) else slugify(wanted)


def slugify(text: str) -> str:
    text = unicodedata.normalize("NFKC", text).lower()
    # C, C++ and C# differ only in their signs.
    text = re.sub(r"(?<=[a-z+])\+", " plus ", text)
    text = re.sub(r"(?<=[a-z])#", " sharp ", text)
    text = re.sub(r"['’\ufe0f]", "", text)
    kept = "".join(char if _is_readable(char) else " " for char in text)
    return "-".join(kept.split())[:_STEM_LENGTH].strip("-")


def _is_readable(char: str) -> bool:
    category = unicodedata.category(char)
    return category[0] in "LNM" or category == "So"


class FreeSlugs:
    """Hands out slugs that differ from the taken ones and from each other."""

    def __init__(self, taken: Iterable[str]) -> None:
        self._taken = set(taken)
        self._last_number: dict[str, int] = {}

    def claim(self, stem: str) -> str:
        slug, number = stem, self._last_number.get(stem, 1)
        while slug in self._taken:
            number += 1
            slug = f"{stem}-{number}"
        self._taken.add(slug)
        self._last_number[stem] = number
        return slug
