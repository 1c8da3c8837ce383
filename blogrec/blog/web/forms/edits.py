"""Telling what an author changed in an editor from what changed elsewhere meanwhile.

An editor carries a digest of each field as it was opened: its base. A field that still matches
its base was not touched, so saving leaves it as it is stored, whoever stored that.
"""

import hashlib
import re
from collections.abc import Mapping

from django.utils import timezone

from blogrec.accounts.models import User
from blogrec.blog.actions import split_tags
from blogrec.blog.models import Label, Post
from blogrec.blog.translations import translations_for
from blogrec.core.slugs import usable_slug

MINUTE = "%Y-%m-%dT%H:%M"
FIELDS = [
    *["title", "audience", "published_at", "slug", "category", "tags", "language"],
    *["translation_of", "is_page", "cover", "summary", "body"],
]
_BASE = [*FIELDS, "status"]

Values = Mapping[str, str]


def values_of(post: Post | None, author: User) -> dict[str, str]:
    """FIELDS as a browser would send them, and the status."""
    if post is None:
        blank = {"audience": Post.Audience.EVERYONE.value, "status": Post.Status.DRAFT.value}
        return dict.fromkeys(FIELDS, "") | blank
    plain = ("title", "body", "summary", "cover", "audience", "slug", "status")
    linked = translations_for(author, post, own_drafts=True)
    time = post.published_at and timezone.localtime(post.published_at)
    return {name: str(getattr(post, name)) for name in plain} | {
        "published_at": time.strftime(MINUTE) if time else "",
        "category": str(post.category_id or ""),
        "tags": ", ".join(tag.name for tag in post.tags.all()),
        "language": str(post.chosen_language),
        "translation_of": str(linked[0].id) if linked else "",
        "is_page": "on" if post.is_page else "",
    }


def base_of(values: Values) -> str:
    return ".".join(_digest(name, values[name]) for name in _BASE)


def differing(typed: Values, stored: Values) -> list[str]:
    return [name for name in typed if _meaning(name, typed[name]) != _meaning(name, stored[name])]


def is_untouched(name: str, text: str, base: str) -> bool:
    digests = base.split(".")
    return len(digests) == len(_BASE) and digests[_BASE.index(name)] == _digest(name, text)


def _digest(name: str, text: str) -> str:
    return hashlib.blake2b(_meaning(name, text).encode(), digest_size=6).hexdigest()


def _meaning(name: str, text: str) -> str:
    """The same for all spellings that a browser or a save turns into each other."""
    match name:
        case "body":
            return re.sub(r"\r\n?", "\n", text)
        case "summary":
            return _meaning("body", text).strip()
        case "tags":
            return ",".join(sorted(set(map(Label.fold, split_tags(text))) - {""}))
        case "slug":
            return usable_slug(text.strip()) or text
    return re.sub(r"[\r\n]", "", text).strip()
