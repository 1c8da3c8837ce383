"""Posts and comments as files describe them. ValueError is raised for what cannot be stored."""

import hashlib
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime

from django.core.exceptions import ValidationError
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from blogrec.accounts.models import USERNAME_LENGTH
from blogrec.blog.actions import clean_tags
from blogrec.blog.models import (
    BODY_LENGTH,
    KEY_LENGTH,
    LABEL_LENGTH,
    SUMMARY_LENGTH,
    TITLE_LENGTH,
    Post,
)
from blogrec.core import slugs
from blogrec.core.files import BadInput
from blogrec.core.languages import language_named
from blogrec.core.markdown import TooLarge
from blogrec.transfer.old_urls import normal_path

# Only this site's own export has this field. Its files are taken literally.
EXPORT_KEY = "blogrec_key"
EXPORT_SITE = "blogrec_site"
_NOT_TEXT = re.compile("[\0\ud800-\udfff]")


def digest(*values: object) -> str:
    return hashlib.blake2b(repr(values).encode(), digest_size=16).hexdigest()


def as_key(name: str) -> str:
    return name if len(name) <= KEY_LENGTH - 40 else name[: KEY_LENGTH - 72] + digest(name)


def named_language(names: Iterable[object]) -> str:
    """From a post's language fields, which may hold anything, such as `python`, or name both."""
    codes = {language_named(name) for name in names if isinstance(name, str)} - {""}
    return codes.pop() if len(codes) == 1 else ""


def _check(name: str, text: str, limit: int) -> None:
    if len(text) > limit:
        cause = _("%(name)s has %(length)s characters; %(limit)s is the most.")
        raise ValueError(cause % {"name": name, "length": f"{len(text):,}", "limit": f"{limit:,}"})
    # Bodies come straight from checked files; in the rest, escapes can spell anything.
    if limit < BODY_LENGTH and _NOT_TEXT.search(text):
        raise ValueError(_("%s holds a character that is not text.") % name)


@dataclass(frozen=True)
class Person:
    username: str
    nickname: str = ""
    email: str = ""

    def __post_init__(self) -> None:
        _check("author", self.username, USERNAME_LENGTH)
        _check("author", self.nickname + self.email, 1000)


@dataclass(frozen=True)
class CommentRecord:
    # Both only mean something among the comments of one post.
    id: str
    parent: str
    author: Person | None
    guest_name: str
    body: str
    date: datetime | None
    is_approved: bool

    def __post_init__(self) -> None:
        _check("comment", self.guest_name + self.body, 100_000)


@dataclass
class PostRecord:
    key: str
    title: str
    body: str = ""
    author: Person | None = None
    date: datetime | None = None
    category: str = ""
    tags: tuple[str, ...] = ()
    slug: str = ""
    status: str = Post.Status.PUBLISHED
    # Of a draft: whom publishing it will reach.
    audience: str = ""
    # A code, if the file names one of the two. Otherwise it is detected.
    language: str = ""
    is_page: bool = False
    summary: str = ""
    cover: str = ""
    old_urls: tuple[str, ...] = ()
    # Exactly where its generator publishes it, from the blog's front page. Empty if that can't be
    # worked out, and None for a format that does not tell.
    address: str | None = None
    # The slugs that it had on this kind of site, the first one first.
    old_slugs: tuple[str, ...] = ()
    # Records of one import that share this are linked as translations.
    translation_key: str = ""
    comments: tuple[CommentRecord, ...] = ()
    # When it was last changed, where the file says so.
    changed_at: datetime | None = None
    # See `sources`. The key need be unique only within it.
    source: str = ""
    is_export: bool = False
    # Its key if the first release took its site for a plain folder.
    former_key: str = ""
    # A path like `hello-world` may well be in another blog's folder too.
    key_is_path: bool = False
    # In a file that holds a post a line.
    line: int | None = field(default=None, repr=False, compare=False)

    def __post_init__(self) -> None:
        if not self.key:
            raise ValueError(_("the id is empty."))
        self.title = " ".join(self.title.split()) or self.key
        self.category = " ".join(self.category.split())
        self.body = self.body.replace("\r\n", "\n")
        self.summary = (
            Truncator(self.summary).chars(SUMMARY_LENGTH)
            if self.summary[SUMMARY_LENGTH:]
            else self.summary
        )
        self.status = str(self.status)
        self.slug = slugs.usable_slug(self.slug) or slugs.slugify(self.title) or "post"
        try:
            self.tags = tuple(clean_tags(self.tags))
        except ValidationError as error:
            raise ValueError(error.messages[0]) from None
        _check("id", self.key, KEY_LENGTH)
        _check("source", self.source, 1000)
        _check("title", self.title, TITLE_LENGTH)
        _check("text", self.body, BODY_LENGTH)
        _check("category", self.category, LABEL_LENGTH)
        _check(
            "tags, summary, aliases", "".join([*self.tags, self.summary, *self.old_urls]), 100_000
        )
        _check("url", self.address or "", 10_000)
        self.old_slugs = tuple(filter(None, map(slugs.usable_slug, self.old_slugs)))
        paths = dict.fromkeys(map(normal_path, self.old_urls))
        self.old_urls = tuple(path for path in paths if path != "/")

    @contextmanager
    def rendering(self) -> Iterator[None]:
        """Names the post whose text or comment is refused."""
        try:
            yield
        except TooLarge as error:
            raise BadInput(f"{self.key}: {error.messages[0]}", line=self.line) from None

    def content_digest(self) -> str:
        return digest(
            *(self.title, self.body, self.author and self.author.username, self.date),
            *(self.category, self.tags, self.status, self.is_page, self.summary, self.cover),
        )

    def extras_digest(self) -> str:
        # Left out when empty, so that the digests of earlier imports hold.
        links = filter(None, (self.old_slugs, self.translation_key))
        return digest(self.old_urls, self.comments, *links)
