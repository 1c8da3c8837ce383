"""Ids inside a post, and the links that lead to them."""

import html
import re
from collections import Counter
from urllib.parse import quote, unquote

from blogrec.core.slugs import FreeSlugs, slugify

# So that a post cannot take an id the page relies on.
PREFIX = "h-"
_FOOTNOTE_ID = re.compile(r"fn(ref)?[0-9:]+")
_ID = re.compile(r'<\w+ (?:[^<>]* )?(?:id|name)="([^"]*)"')
_LOCAL_LINK = re.compile(r'(<a (?:[^<>]* )?href="#)([^"]+)')


def own_id(typed: str) -> str:
    return typed if typed.startswith(PREFIX) or _FOOTNOTE_ID.fullmatch(typed) else PREFIX + typed


class Anchors:
    def __init__(self) -> None:
        self._free = FreeSlugs([])
        self._by_github_name: dict[str, str] = {}
        self._repeats: Counter[str] = Counter()

    def add_heading(self, text: str) -> str:
        anchor = self._free.claim(PREFIX + slugify(text))
        # What GitHub and Hugo call it, since writers bring their links along.
        name = re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-")
        repeat = self._repeats[name]
        self._repeats[name] += 1
        self._by_github_name.setdefault(f"{name}-{repeat}" if repeat else name, anchor)
        return anchor

    def mend_links(self, clean_html: str) -> str:
        """Make `#setup` lead to `h-setup`. A link to nothing in the text stays as it is."""
        if 'href="#' not in clean_html:
            return clean_html
        ids = set(map(html.unescape, _ID.findall(clean_html)))

        def mend(link: re.Match[str]) -> str:
            name = unquote(html.unescape(link[2]))
            if name in ids:
                return link[0]
            wanted = (self._by_github_name.get(name), PREFIX + name, PREFIX + slugify(name))
            found = next((anchor for anchor in wanted if anchor in ids), None)
            return link[1] + quote(found) if found else link[0]

        return _LOCAL_LINK.sub(mend, clean_html)
