"""A comment's Markdown: a line break is a line break, and nothing can outshout the post."""

from functools import cache

import nh3
from markdown_it import MarkdownIt

from blogrec.core.markdown import callouts
from blogrec.core.markdown.dialect import LINK_REL, Document, new_parser

# Characters of HTML that a comment may have beyond what its length allows.
ALLOWANCE = 20_000
_TAGS = {"p", "br", "a", "em", "i", "strong", "b", "s", "del", "code", "pre", "kbd", "sub", "sup"}
_TAGS |= {"blockquote", "ul", "ol", "li", "table", "thead", "tbody", "tr", "th", "td"}


def render(source: str) -> str:
    """Raises TooLarge, which is a ValidationError."""
    return Document(_parser(), source, ALLOWANCE).html(_cleaner())


@cache
def _parser() -> MarkdownIt:
    parser = new_parser(_TAGS, breaks=True).disable("join_wide_lines")
    # An image becomes a link, so that no commenter can make readers' browsers call out.
    return parser.disable(["image", "heading", "lheading", "hr"])


@cache
def _cleaner() -> nh3.Cleaner:
    return nh3.Cleaner(
        tags=_TAGS,
        attributes={"a": {"href"}, "ol": {"start"}},
        allowed_classes=callouts.CLASSES,
        link_rel=LINK_REL,
    )
