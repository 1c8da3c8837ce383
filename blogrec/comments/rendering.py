"""A comment's Markdown: a line break is a line break, and nothing can outshout the post."""

from functools import cache

import nh3
from markdown_it import MarkdownIt

_TAGS = {"p", "br", "a", "em", "i", "strong", "b", "s", "del", "code", "pre", "kbd", "sub", "sup"}
_TAGS |= {"blockquote", "ul", "ol", "li", "table", "thead", "tbody", "tr", "th", "td"}


def render(source: str) -> str:
    return _cleaner().clean(_parser().render(source))


@cache
def _parser() -> MarkdownIt:
    # An image becomes a link, so that no commenter can make readers' browsers call out.
    return MarkdownIt("gfm-like", {"breaks": True}).disable(["image", "heading", "lheading", "hr"])


@cache
def _cleaner() -> nh3.Cleaner:
    return nh3.Cleaner(
        tags=_TAGS,
        attributes={"a": {"href"}, "ol": {"start"}},
        link_rel="nofollow ugc noopener noreferrer",
    )
