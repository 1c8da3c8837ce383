"""Which angle brackets are HTML. All others are text, as in `vector<int>` or `a<b and c>d`.

A tag is HTML if it is supported and, where it needs an end tag, has one.
"""

import html
import re
from collections.abc import Iterator, Set
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.common.html_blocks import block_names
from markdown_it.common.html_re import close_tag, open_tag
from markdown_it.rules_block import StateBlock, html_block
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from blogrec.core.markdown.limits import Budget

# The cleaner's time grows with the square of the depth.
MAX_DEPTH = 100
_TAG = re.compile(f"{open_tag}|{close_tag}")
_NAME = re.compile(r"<(/?)([A-Za-z][A-Za-z0-9-]*)")
_WORD_AS_ATTRIBUTE = re.compile(
    r"""<\w+(?:\s++[\w:.-]++\s*=\s*(?:"[^"]*"|'[^']*'|[^\s>]++))*+\s+\w"""
)
_SOURCE = re.compile(r"\ssrc\s*=", re.I)
_BARE_AMPERSAND = re.compile(r"&(?!#?\w{1,32};)")
_WORDS = re.compile(r"\s*[^\s<]")
_BLOCKS = {*block_names, "pre"}
_VOID = {"br", "wbr", "hr", "img", "col", "mspace", "mprescripts"}
# These need no end tag inside one of their parents.
_PARENTS = {
    "li": ("ul", "ol"),
    "p": ("div", "blockquote", "details", "section", "center", "td", "li"),
    **dict.fromkeys(["dt", "dd"], ("dl",)),
    **dict.fromkeys(["rt", "rp"], ("ruby",)),
    **dict.fromkeys(["tr", "td", "th", "thead", "tbody", "tfoot", "colgroup"], ("table",)),
}
# What stands in a table but in no cell is moved out of it, in time that grows with the text.
_ROWS = {"table", "thead", "tbody", "tfoot", "tr"}
_STRAY_COST = 200
_PROGRAMS = {"script", "style", "textarea"}


def raw_html_plugin(parser: MarkdownIt, tags: Set[str]) -> None:
    interrupts = ["paragraph", "reference", "blockquote"]
    parser.block.ruler.at("html_block", partial(_block, tags), {"alt": interrupts})
    parser.inline.ruler.at("html_inline", partial(_inline, tags))
    parser.core.ruler.before("text_join", "pair_tags", partial(_pair_tags, tags))
    parser.add_render_rule("html_block", _render_block)
    parser.add_render_rule("typed_html", lambda _, tokens, position, *__: tokens[position].content)


def _name(markup: str) -> tuple[bool, str]:
    """Whether it starts with an end tag, and the name. A comment has none."""
    found = _NAME.match(markup)
    return (bool(found[1]), found[2].lower()) if found else (False, "")


def _markup_end(tags: Set[str], text: str, start: int, last_comment_end: int) -> int:
    """Where the comment or supported tag that starts here ends, or 0."""
    if text.startswith("<!--", start):
        return text.index("-->", start + 2) + 3 if last_comment_end >= start + 2 else 0
    name = _NAME.match(text, start)
    if not name or name[2].lower() not in tags or not (tag := _TAG.match(text, start)):
        return 0
    # Browsers hide words that stand directly in MathML, as in a wiki's `<math>x</math>`.
    return 0 if name[0] == "<math" and _WORDS.match(text, tag.end()) else tag.end()


def _inline(tags: Set[str], state: StateInline, silent: bool) -> bool:
    if state.src[state.pos] != "<":
        return False
    end = _markup_end(tags, state.src, state.pos, state.html_terminator_last("-->"))
    if not 0 < end <= state.posMax:
        return False
    if not silent:
        markup = state.push("typed_html", "", 0).content = state.src[state.pos : end]
        is_end, name = _name(markup)
        if name == "a" and (state.linkLevel > 0 if is_end else "href" in markup.lower()):
            state.linkLevel += -1 if is_end else 1
    state.pos = end
    return True


@dataclass
class _Places:
    """Where in the whole text each name is first opened and last closed."""

    opened: dict[str, int]
    closed: dict[str, int]

    @classmethod
    def of(cls, state: StateBlock) -> "_Places":
        if "tag_places" not in state.env:
            places = state.env["tag_places"] = cls({}, {"--": state.src.rfind("-->")})
            for found in _NAME.finditer(state.src):
                if found[1]:
                    places.closed[found[2].lower()] = found.start()
                else:
                    places.opened.setdefault(found[2].lower(), found.start())
        return state.env["tag_places"]

    def closes_after(self, position: int, *names: str) -> bool:
        return any(self.closed.get(name, -1) > position for name in names)


def _block(tags: Set[str], state: StateBlock, first: int, last: int, silent: bool) -> bool:
    """Markdown is off in an HTML block, so a sentence that starts with a tag must not open one."""
    start = state.bMarks[first] + state.tShift[first]
    if not state.src.startswith("<", start):
        return False
    line, places = state.src[start : state.eMarks[first]], _Places.of(state)
    is_end, name = _name(line)
    if line.startswith("<!--"):
        is_html = places.closes_after(start, "--")
    elif name in _PROGRAMS and not is_end:
        is_html = places.closes_after(start, name)
    elif name not in tags:
        is_html = False
    elif is_end:
        is_html = places.opened.get(name, start) < start
    else:
        is_closed = places.closes_after(start, name, *_PARENTS.get(name, ()))
        tag = _TAG.match(line)
        is_html = is_closed or bool(tag and _stands_alone(name, tag[0]))
    if not is_html or not html_block(state, first, last, silent):
        return False
    if name in _PROGRAMS and not silent:
        state.tokens[-1].type = "code_block"
    return True


def _stands_alone(name: str, markup: str) -> bool:
    """Whether it is plainly HTML with no end tag, as `<br>` and `<div align=center>` are."""
    if name == "img":
        return bool(_SOURCE.search(markup))
    if _WORD_AS_ATTRIBUTE.match(markup):
        return False
    return name in _VOID or (name in _BLOCKS and "=" in markup)


def _pieces(tags: Set[str], block: str) -> Iterator[Token]:
    """An HTML block as its tags and the text between them."""
    done, start, last_comment_end = 0, block.find("<"), block.rfind("-->")
    while start >= 0:
        if end := _markup_end(tags, block, start, last_comment_end):
            yield Token("html_text", "", 0, content=block[done:start])
            yield Token("typed_html", "", 0, content=block[start:end])
            done = end
        start = block.find("<", end or start + 1)
    yield Token("html_text", "", 0, content=block[done:])


def _render_block(_renderer: Any, tokens: Any, position: int, _options: Any, _env: Any) -> str:
    def render(piece: Token) -> str:
        if piece.type == "html_text":
            return _BARE_AMPERSAND.sub("&amp;", piece.content).replace("<", "&lt;")
        return piece.content if piece.type == "typed_html" else html.escape(piece.content)

    return "".join(map(render, tokens[position].children))


def _is_stray(token: Token) -> bool:
    if token.type == "typed_html":
        return _name(token.content)[1] not in {*_ROWS, "td", "th"}
    return token.nesting == 1 or bool(token.content.strip())


@dataclass
class _Open:
    # Empty for an element that Markdown made.
    name: str
    token: Token
    needs_end: bool
    blocks_before: int
    is_ended: bool = False
    # The elements inside it that need no end tag as long as it is HTML.
    implied: list["_Open"] = field(default_factory=list)

    def show_as_typed(self) -> None:
        self.token.type = "text"
        for element in self.implied:
            if not element.is_ended:
                element.show_as_typed()


class _Pairing:
    """Follows the open elements through a text, and turns tags without a partner into text."""

    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._open: list[_Open] = []
        self._names: list[str] = []
        self._blocks = 0

    def read(self, token: Token, *, in_block: bool = False) -> None:
        if self._names and self._names[-1] in _ROWS and _is_stray(token):
            self._budget.spend(_STRAY_COST)
        if token.type == "typed_html":
            is_end, name = _name(token.content)
            self._blocks += name in _BLOCKS
            if is_end:
                self._end(name, token)
            elif name:
                self._start(name, token, in_block)
        elif token.nesting == 1:
            self._blocks += token.block
            self._push("", token, needs_end=False)
        elif token.nesting == -1:
            self.close_from(self._innermost(""))
        else:
            self._blocks += token.block

    def close_from(self, depth: int) -> None:
        for element in self._open[depth:]:
            if element.needs_end:
                element.show_as_typed()
            elif element.name not in _BLOCKS and not element.token.block:
                # A browser may open a link or a style anew in each block inside it.
                token = element.token
                size = len(token.content) + sum(len(str(one)) for one in token.attrs.values())
                self._budget.spend((size + 16) * (self._blocks - element.blocks_before))
        del self._open[depth:], self._names[depth:]

    def _push(self, name: str, token: Token, *, needs_end: bool) -> None:
        self._open.append(_Open(name, token, needs_end, self._blocks))
        self._names.append(name)

    def _innermost(self, name: str) -> int:
        if self._names[-1:] == [name]:
            return len(self._names) - 1
        return len(self._names) - 1 - self._names[::-1].index(name) if name in self._names else -1

    def _start(self, name: str, token: Token, in_block: bool) -> None:
        if name in _VOID:
            if not _stands_alone(name, token.content):
                token.type = "text"
            return
        parent = max(map(self._innermost, _PARENTS.get(name, ())), default=-1)
        if parent >= 0 and (sibling := self._innermost(name)) > max(parent, self._innermost("")):
            self.close_from(sibling)
        if len(self._open) >= MAX_DEPTH:
            token.type = "text"
            return
        is_implied = parent >= 0 and (in_block or parent > self._innermost(""))
        is_implied = is_implied and not _WORD_AS_ATTRIBUTE.match(token.content)
        is_whole = is_implied or (in_block and _stands_alone(name, token.content))
        self._push(name, token, needs_end=not is_whole)
        if is_implied:
            self._open[parent].implied.append(self._open[-1])

    def _end(self, name: str, token: Token) -> None:
        depth, markdown = self._innermost(name), self._innermost("")
        if depth > markdown:
            self._open[depth].needs_end, self._open[depth].is_ended = False, True
            self.close_from(depth)
        elif depth >= 0 and name in _BLOCKS:
            # As in `last words</details>`, where the paragraph is still open.
            del self._open[depth], self._names[depth]
        elif name == "br":
            token.content = "<br>"
        else:
            token.type = "text"


def _pair_tags(tags: Set[str], state: StateCore) -> None:
    if "<" not in state.src:
        return
    pairing = _Pairing(state.env["budget"])
    for token in state.tokens:
        if is_html := token.type == "html_block":
            token.children = list(_pieces(tags, token.content))
        elif token.type != "inline":
            pairing.read(token)
        for child in token.children or []:
            pairing.read(child, in_block=is_html)
    pairing.close_from(0)
