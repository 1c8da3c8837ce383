"""Tags that are already in use and that a text mentions."""

import math
import re
import unicodedata
from collections.abc import Iterable

from django.contrib.auth.models import AnonymousUser

from blogrec.accounts.models import User
from blogrec.blog.lists import Lists
from blogrec.blog.models import Label, Tag

LIMIT = 8
_CANDIDATES = 2000
_READ_LENGTH = 20_000
_TITLE_WEIGHT = 5


def suggest_tags(
    author: User, title: str, text: str, chosen: Iterable[str] = (), prefix: str = ""
) -> list[str]:
    """Best first. With a `prefix`, tags that complete it come before those the text mentions."""
    own = Tag.objects.filter(posts__author=author).distinct()[:_CANDIDATES]
    tags = {tag.folded_name: (tag.name, 1) for tag in own}
    for tag in Lists(AnonymousUser()).tags()[:_CANDIDATES]:
        tags[tag.folded_name] = (tag.name, tag.post_count)
    taken, prefix = {Label.fold(name) for name in chosen}, Label.fold(prefix)
    title, text = _folded(title), _folded(text[:_READ_LENGTH])
    ranked = []
    for folded, (name, uses) in tags.items():
        completes = bool(prefix) and folded.startswith(prefix)
        mentions = _TITLE_WEIGHT * _mentions(folded, title) + _mentions(folded, text)
        if folded not in taken and (completes or mentions):
            ranked.append((not completes, -(1 + mentions) * math.log(10 + uses), name))
    return [name for *_, name in sorted(ranked)[:LIMIT]]


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def _mentions(tag: str, text: str) -> int:
    if tag not in text or not tag.isascii():
        return text.count(tag)
    # "Go" is not in "good", nor "C" in "C++"; Chinese text may touch either side.
    return len(re.findall(rf"(?<![a-z0-9]){re.escape(tag)}(?![a-z0-9+#])", text))
