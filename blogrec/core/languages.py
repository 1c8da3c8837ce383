"""The two languages of the interface and of posts."""

import re

from django.db import models
from django.utils.translation import get_language


class Language(models.TextChoices):
    # Each is named in itself, so that its readers find it under either interface.
    ENGLISH = "en", "English"
    CHINESE = "zh-hans", "中文"


_SPELLINGS = {
    Language.ENGLISH.value: re.compile(r"(en|eng|english)([-_][a-z0-9]{2,8})*|英[文语]"),
    Language.CHINESE.value: re.compile(
        r"(zh|zho|cn|chinese)([-_][a-z0-9]{2,8})*|([简繁][体體])?中文"
    ),
}


def language_named(name: str) -> str:
    """The code for a spelling such as `zh`, `zh_CN` or `en-US`; empty if it is neither language."""
    name = name.strip().lower()
    return next((code for code, spelling in _SPELLINGS.items() if spelling.fullmatch(name)), "")


def reader_language() -> str:
    """That of the page or answer being made. It decides which version of a post a list shows."""
    return language_named(get_language() or "") or Language.ENGLISH.value
