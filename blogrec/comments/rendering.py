"""A comment's Markdown: a line break is a line break, and nothing can outshout the post."""

from functools import cache

import nh3
from markdown_it import MarkdownIt

from blogrec.core.markdown.chinese import chinese_plugin

_TAGS = {"p", "br", "a", "em", "i", "strong", "b", "s", "del", "code", "pre", "kbd", "sub", "sup"}
_TAGS |= {"blockquote", "ul", "ol", "li", "table", "thead", "tbody", "tr", "th", "td"}


def render(source: str) -> str:
    return _cleaner().clean(_parser().render(source))


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("gfm-like", {"breaks": True}).use(chinese_plugin).disable("join_wide_lines")
    # An image becomes a link, so that no commenter can make readers' browsers call out.
    return parser.disable(["image", "heading", "lheading", "hr"])


@cache
def _cleaner() -> nh3.Cleaner:
    return nh3.Cleaner(
        tags=_TAGS,
        attributes={"a": {"href"}, "ol": {"start"}},
        link_rel="nofollow ugc noopener noreferrer",
    )
