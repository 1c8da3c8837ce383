"""What code writes as one word: identifiers like getElementById, and options like -rf."""

import re
from collections.abc import Iterator

# A capital after the first letter. Longer ones are hashes and encoded data.
_IDENTIFIER = re.compile(
    r"(?<![A-Za-z0-9])[A-Za-z][a-z0-9]{0,30}+[A-Z][A-Za-z0-9]{0,50}+(?![A-Za-z0-9])"
)
# URLs and IDs keep their plural.
_INNER_WORD = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
# The hyphen must begin a word, which it doesn't in docker-compose or 笔记-Docker.
OPTION = re.compile(
    r"""-(?<![^\s"'`(\[,:、]-)-?([a-z][a-z0-9]*+(?:-[a-z0-9]++)*+|\d{1,3}(?![a-z0-9]))"""
)
_BEFORE_NUMBER = re.compile(r"[a-z]+(?=\d)")


def identifiers(text: str) -> Iterator[list[tuple[int, str]]]:
    """The words inside each identifier, with their places. Takes unfolded text, for its case."""
    for match in _IDENTIFIER.finditer(text):
        found = _INNER_WORD.finditer(text, *match.span())
        if len(inner := [(word.start(), word[0].lower()) for word in found]) > 1:
            yield inner


def options(folded: str) -> Iterator[str]:
    """Their names. -Xmx512m is also -Xmx."""
    for name in OPTION.findall(folded):
        yield name
        if bare := _BEFORE_NUMBER.match(name):
            yield bare[0]
