"""Markdown to sanitized HTML, with what a page needs beside it."""

import html
import math
import re
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import TypedDict

import nh3
from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.tasklists import tasklists_plugin
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name
from pygments.token import STANDARD_TYPES
from pygments.util import ClassNotFound

from blogrec.core.markdown import formulas
from blogrec.core.markdown.chinese import chinese_plugin
from blogrec.core.markdown.detection import HAN
from blogrec.core.slugs import FreeSlugs, slugify

EXCERPT_WIDTH = 200
# Heading ids carry a prefix so that a post cannot take an id the page relies on.
_ANCHOR_PREFIX = "h-"
_FOOTNOTE_ID = re.compile(r"fn(ref)?[0-9:]+")
_FORMULA_TAG = re.compile(rf"</?(?:{'|'.join(formulas.TAGS)})\b[^<>]*>")
_HEADINGS = [f"h{level}" for level in range(1, 7)]
_FORMATTER = HtmlFormatter(nowrap=True)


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


def render(source: str) -> Rendered:
    tokens = _parser().parse(source)
    toc = _anchor_headings(tokens)
    clean = _cleaner().clean(_parser().renderer.render(tokens, _parser().options, {}))
    # The cleaner would set two attributes in an order that varies from run to run.
    clean = clean.replace("<input ", "<input disabled ")
    text = plain_text(clean)
    latin, han_count = HAN.subn(" ", text)
    word_count = len(latin.split())
    return Rendered(
        html=clean,
        toc=toc,
        excerpt=_shorten(_opening_prose(tokens) or text),
        reading_minutes=max(1, math.ceil(han_count / 400 + word_count / 220)),
    )


def plain_text(clean_html: str) -> str:
    """The words of HTML that `render` produced."""
    # The cleaner drops a formula whole, text and all.
    unwrapped = _FORMULA_TAG.sub("", clean_html)
    return " ".join(html.unescape(nh3.clean(unwrapped, tags=set())).split())


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("gfm-like", {"highlight": _highlight})
    parser.use(footnote_plugin, inline=False).use(tasklists_plugin, label=True)
    return parser.use(formulas.formulas_plugin).use(chinese_plugin)


@cache
def _cleaner() -> nh3.Cleaner:
    attributes = {tag: set(names) for tag, names in nh3.ALLOWED_ATTRIBUTES.items()}
    attributes |= {heading: {"id"} for heading in _HEADINGS}
    attributes |= {"th": attributes["th"] | {"style"}, "td": attributes["td"] | {"style"}}
    attributes |= dict.fromkeys(formulas.TAGS, formulas.ATTRIBUTES)
    attributes |= {"a": attributes["a"] | {"id"}, "li": {"id"}, "input": {"checked"}}
    attributes |= {"details": {"open"}, "*": {"lang", "title"}}
    return nh3.Cleaner(
        # Landmarks belong to the page around the post.
        tags=(nh3.ALLOWED_TAGS - {"nav", "header", "footer", "aside", "article"})
        | {"section", "input", "label", *formulas.TAGS},
        attributes=attributes,
        attribute_filter=_keep_attribute,
        allowed_classes={
            "span": {"formula", *STANDARD_TYPES.values()} - {""},
            "li": {"task-list-item"},
            "section": {"footnotes"},
            "sup": {"footnote-ref"},
        },
        filter_style_properties={"text-align"},
        set_tag_attribute_values={
            "img": {"loading": "lazy"},
            "input": {"type": "checkbox"},
        },
        link_rel="nofollow ugc noopener noreferrer",
    )


def _keep_attribute(tag: str, name: str, value: str) -> str | None:
    is_kept = name != "id" or value.startswith(_ANCHOR_PREFIX) or _FOOTNOTE_ID.fullmatch(value)
    return value if is_kept else None


@lru_cache(maxsize=256)
def _lexer(language: str) -> Lexer | None:
    try:
        return get_lexer_by_name(language, stripnl=False)
    except ClassNotFound:
        return None


def _highlight(code: str, language: str, _attributes: str) -> str:
    lexer = _lexer(language.lower())
    return highlight(code, lexer, _FORMATTER) if lexer else ""


def _piece_text(token: Token) -> str:
    if token.type == "math_inline":
        return plain_text(formulas.mathml(token.content))
    return " " if token.type.endswith("break") else token.content


def _inline_text(inline: Token) -> str:
    pieces = (
        _piece_text(child)
        for child in inline.children or []
        if child.type in ("text", "code_inline", "math_inline", "softbreak", "hardbreak")
    )
    return "".join(pieces).strip()


def _anchor_headings(tokens: list[Token]) -> list[Heading]:
    """Give each heading an id, and list the top three levels, numbered from 1."""
    anchors = FreeSlugs([])
    found: list[Heading] = []
    for position, token in enumerate(tokens):
        if token.type == "heading_open":
            text = _inline_text(tokens[position + 1])
            anchor = anchors.claim(_ANCHOR_PREFIX + slugify(text))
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
        if token.type == "paragraph_open":
            paragraph = tokens[position + 1]
            if any(child.type == "html_inline" for child in paragraph.children or []):
                prose += " " + plain_text(
                    _cleaner().clean(_parser().renderer.render([paragraph], _parser().options, {}))
                )
            else:
                prose += " " + _inline_text(paragraph)
    return prose.strip()


def _shorten(text: str) -> str:
    """Cut to the excerpt's width, in which a Chinese character counts double."""
    width = 0
    for position, char in enumerate(text):
        width += 2 if char >= "\u2e80" else 1
        if width > EXCERPT_WIDTH:
            return re.sub(r" [A-Za-z]{0,20}$", "", text[:position]).rstrip(" ,.，。、") + "…"
    return text
