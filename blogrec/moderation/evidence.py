"""What a moderator was shown, so that an approval covers that text and no other."""

import hashlib

from django.core.cache import cache
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from blogrec.accounts.models import User
from blogrec.blog.models import Post
from blogrec.core import differences
from blogrec.moderation.models import Subject, kind_of

VERSION_LENGTH = 32
_KEPT_SECONDS = 24 * 3600


class ChangedSinceShown(ValidationError):
    CODE = "changed"

    def __init__(self) -> None:
        message = _("It was edited after you loaded it, so nothing was approved. Read it again.")
        super().__init__(message, self.CODE)


def text_of(subject: Subject) -> str:
    """All the writer's words but a post's title. As source: a link can hide where it leads."""
    if isinstance(subject, User):
        parts = [subject.nickname, subject.bio, subject.website]
    elif isinstance(subject, Post):
        tags = " ".join(sorted(f"#{tag}" for tag in subject.tags.all()))
        parts = [subject.summary, subject.cover, subject.body, tags]
    else:
        parts = [subject.body]
    return "\n\n".join(filter(None, parts))


def show(moderator: User, subject: Subject) -> str:
    """Note that the moderator is being shown the subject, and name this version of it."""
    text = _whole(subject)
    version = _version(text)
    noted = {_key(subject, version): text, _key(subject, moderator.pk): version}
    cache.set_many(noted, _KEPT_SECONDS)
    return version


def check_unchanged(moderator: User, subject: Subject, version: str) -> None:
    """With no version, against the last that the moderator was shown, if any."""
    version = version or cache.get(_key(subject, moderator.pk), "")
    if version and version != _version(_whole(subject)):
        raise ChangedSinceShown


def changes_since(subject: Subject, version: str) -> list[differences.Piece]:
    shown = cache.get(_key(subject, version))
    return [] if shown is None else differences.compare(shown, _whole(subject))


def _whole(subject: Subject) -> str:
    return (f"{subject.title}\n\n" if isinstance(subject, Post) else "") + text_of(subject)


def _version(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:VERSION_LENGTH]


def _key(subject: Subject, part: str | int) -> str:
    return f"shown:{kind_of(subject)}:{subject.pk}:{part}"
