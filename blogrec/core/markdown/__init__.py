"""Markdown to sanitized HTML, with what a page needs beside it."""

import html
import math
import re
from dataclasses import dataclass
from functools import cache
from typing import TypedDict

import nh3
from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.tasklists import tasklists_plugin

from blogrec.core.markdown import anchors, callouts, mathml
from blogrec.core.markdown.code import code_plugin
from blogrec.core.markdown.detection import HAN
from blogrec.core.markdown.dialect import LINK_REL, Document, new_parser
from blogrec.core.markdown.leftovers import footnotes_plugin
from blogrec.core.markdown.limits import TooLarge as TooLarge

# Raise it when the HTML of some text changes: stored posts and comments are then rendered again.
VERSION = 1
EXCERPT_WIDTH = 200
# Characters of HTML that a post may have beyond what its length allows.
ALLOWANCE = 200_000
_TAG = re.compile(r"""<(?:[^>"]|"[^"]*")*+>""")
# Their text is shown without them. Landmarks belong to the page around the post.
_UNWRAPPED = {"nav", "header", "footer", "aside", "article", "main", "address", "font", "big"}
_TAGS = (nh3.ALLOWED_TAGS - _UNWRAPPED - {"area", "map"}) | {"section", "tfoot", *mathml.TAGS}


class Heading(TypedDict):
    level: int
    anchor: str
    text: str


@dataclass(frozen=True)
class Rendered:
    html: str
    toc: list[Heading]
    excerpt: str
    reading_minutes: int


def current_version() -> int:
    """A column's default, which a new VERSION needs no migration for."""
    return VERSION


def render(source: str) -> Rendered:
    """Raises TooLarge, which is a ValidationError."""
    document, ids = Document(_parser(), source, ALLOWANCE), anchors.Anchors()
    toc = _anchor_headings(document.tokens, ids)
    # The cleaner would set two attributes in an order that varies from run to run.
    clean = ids.mend_links(document.html(_cleaner())).replace("<input ", "<input disabled ")
    document.budget.check(len(clean))
    return _described(clean, toc, _opening_prose(document.tokens))


def as_typed(source: str) -> Rendered:
    """For a stored text that `render` refuses."""
    return _described(f"<pre>{html.escape(source, quote=False)}</pre>", [], "")


def _described(clean: str, toc: list[Heading], opening: str) -> Rendered:
    text = plain_text(clean)
    latin, han_count = HAN.subn(" ", text)
    word_count = len(latin.split())
    return Rendered(
        html=clean,
        toc=toc,
        excerpt=_shorten(opening or text),
        reading_minutes=max(1, math.ceil(han_count / 400 + word_count / 220)),
    )


def plain_text(clean_html: str) -> str:
    """The words of HTML that `render` produced."""
    return " ".join(html.unescape(_TAG.sub("", clean_html)).split())


@cache
def _parser() -> MarkdownIt:
    parser = new_parser(_TAGS | _UNWRAPPED).use(footnotes_plugin).use(code_plugin)
    return parser.use(tasklists_plugin, label=True)


@cache
def _cleaner() -> nh3.Cleaner:
    attributes = {tag: set(names) for tag, names in nh3.ALLOWED_ATTRIBUTES.items()}
    attributes |= {"th": attributes["th"] | {"style"}, "td": attributes["td"] | {"style"}}
    attributes |= dict.fromkeys(mathml.TAGS, mathml.ATTRIBUTES)
    attributes |= {"a": attributes["a"] | {"name"}, "input": {"checked"}}
    attributes |= {"details": {"open"}, "*": {"id", "lang", "title"}}
    return nh3.Cleaner(
        tags=_TAGS | {"input", "label"},
        attributes=attributes,
        attribute_filter=_attribute_value,
        allowed_classes={
            "li": {"task-list-item"},
            "section": {"footnotes"},
            "sup": {"footnote-ref"},
            **callouts.CLASSES,
        },
        filter_style_properties={"text-align"},
        set_tag_attribute_values={
            "img": {"loading": "lazy"},
            "input": {"type": "checkbox"},
        },
        link_rel=LINK_REL,
    )


def _attribute_value(_tag: str, name: str, value: str) -> str:
    return anchors.own_id(value) if name in ("id", "name") else value


def _piece_text(token: Token) -> str:
    if token.type == "formula":
        return plain_text(token.meta["mathml"]) if token.markup == "$" else ""
    if token.type.endswith("break") or (token.type == "typed_html" and "<br" in token.content):
        return " "
    return token.content if token.type in ("text", "code_inline") else ""


def _inline_text(inline: Token) -> str:
    return "".join(map(_piece_text, inline.children or [])).strip()


def _anchor_headings(tokens: list[Token], ids: anchors.Anchors) -> list[Heading]:
    """Give each heading an id, and list the top three levels, numbered from 1."""
    found: list[Heading] = []
    for position, token in enumerate(tokens):
        if token.type == "heading_open":
            text = _inline_text(tokens[position + 1])
            anchor = ids.add_heading(text)
            token.attrSet("id", anchor)
            found.append({"level": int(token.tag[1]), "anchor": anchor, "text": text})
    top = min((heading["level"] for heading in found), default=1)
    return [
        {**heading, "level": heading["level"] - top + 1}
        for heading in found
        if heading["level"] < top + 3 and heading["text"]
    ]


def _opening_prose(tokens: list[Token]) -> str:
    """The first paragraphs, without the headings, code and tables between them."""
    prose = ""
    for position, token in enumerate(tokens):
        if token.type == "footnote_block_open" or len(prose) >= EXCERPT_WIDTH:
            break
        if token.type == "paragraph_open" and (text := _inline_text(tokens[position + 1])):
            prose += " " + " ".join(text.split())
    return prose.strip()


def _shorten(text: str) -> str:
    """Cut to the excerpt's width, in which a Chinese character counts double."""
    width = 0
    for position, char in enumerate(text):
        width += 2 if char >= "\u2e80" else 1
        if width > EXCERPT_WIDTH:
            return re.sub(r" [A-Za-z]{0,20}$", "", text[:position]).rstrip(" ,.，。、") + "…"
    return text
