"""When what a new account writes has to wait for a moderator."""

import re
from datetime import timedelta
from html.parser import HTMLParser
from typing import Any

from django.utils import timezone

from blogrec.accounts.models import User

NEW_FOR = timedelta(days=7)
HELD_AT_LINKS = 5
# As browsers read an address: they skip blanks, and take a backslash for a slash.
_BLANKS = re.compile(r"[\x00-\x20]")
_LEAVES_THE_SITE = re.compile(r"[a-z][a-z0-9+.-]*:|[/\\]{2}", re.IGNORECASE)


def is_new(user: User) -> bool:
    return not (user.is_staff or user.is_trusted) and timezone.now() - user.date_joined < NEW_FOR


def needs_review(work: Any) -> bool:
    """Whether a post or comment, its `html` rendered, brings a new account to the link limit.

    Links add up over all the account wrote, so five comments of one link count as five.
    """
    author = work.author
    if author is None or not is_new(author) or not (links := count_links(work.html)):
        return False
    for written in (author.posts.exclude(status__in=["draft", "private"]), author.comments.all()):
        others = written.exclude(pk=work.pk) if isinstance(work, written.model) else written
        for html in others.filter(html__contains="href=").values_list("html", flat=True):
            if (links := links + count_links(html)) >= HELD_AT_LINKS:
                return True
    return links >= HELD_AT_LINKS


def count_links(html: str) -> int:
    counter = _LinkCounter()
    counter.feed(html)
    return counter.links


class _LinkCounter(HTMLParser):
    links = 0

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if _LEAVES_THE_SITE.match(_BLANKS.sub("", dict(attrs).get("href") or "")):
            self.links += 1
