"""HTML to Markdown that renders alike. What Markdown cannot say stays HTML.

It walks lxml's tree itself: markdownify takes longer than rendering the result does, and
quadratic time over a long list.
"""

import html
import re
from collections import Counter
from collections.abc import Callable, Iterator
from urllib.parse import unquote

import nh3
from django.utils.translation import gettext as _
from lxml import etree
from lxml.etree import _Element as Tag
from lxml.html.defs import empty_tags

from blogrec.core.files import BadInput
from blogrec.transfer.markup import links
from blogrec.transfer.markup.code import fenced, inline_code

MAX_DEPTH = 150
_PARSER = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
_TOO_DEEP = etree.XPath("/html/body" + "/*" * (MAX_DEPTH + 1))
# The parser would drop what follows.
_PAGE_END = re.compile(r"</(?:body|html)\b", re.I)
_RICH_TABLE = etree.XPath(
    "boolean(.//@colspan | .//@rowspan | .//caption | .//tfoot | .//table | .//pre | .//ul"
    " | .//ol | .//p | .//br | .//text()[normalize-space()][not(ancestor::td | ancestor::th)])"
)

_HEADINGS = [f"h{level}" for level in range(1, 7)]
_PARAGRAPHS = ["p", "div", "address", "article", "section", "tr", "td", "th"]
_KEPT_AROUND = ["figure", "details", "dl", "dt", "dd"]
_KEPT_WHOLE = ["figcaption", "summary"]
# White space beside these, and at their inner edges, is not shown.
_BLOCKS = {
    *(*_HEADINGS, *_PARAGRAPHS, *_KEPT_AROUND, *_KEPT_WHOLE),
    *("body", "blockquote", "br", "hr", "li", "ol", "ul", "pre"),
    *("table", "tbody", "thead", "tfoot"),
}
_MARKERS = {
    **{"b": "**", "strong": "**", "i": "*", "em": "*", "s": "~~", "del": "~~", "strike": "~~"},
    **dict.fromkeys(["sub", "sup", "ins", "u", "mark", "abbr", "acronym", "cite", "q", "var"], ""),
}

_SPACES = re.compile(r"[ \t\r\n]{2,}|[\t\r]")
_URL = re.compile(r"(https?://[!#-&*-;=?-Z_a-z~]*[\w/=-])", re.A)
_SIGN = re.compile(r"[][\\&<>`~=+|*_$]")
# Any text may come to start a line, where these would open a list, a heading or a rule.
_BLOCK_MARK = re.compile(r"(?<!\S)(?:([0-9]{1,9})([.)])|(-+|#{1,6}))(?!\S)")
_LANGUAGE = re.compile(r"(?:lang(?:uage)?[-:]|brush: ?)([\w+#]+)")

# The names of the tags around a place.
_Within = frozenset[str]
_ONE_LINE = frozenset([*_HEADINGS, "table"])


def to_markdown(source: str, *, line_breaks: bool = False) -> str:
    """With `line_breaks`, new lines and empty lines count, as in WordPress's classic editor."""
    page = "<body>" + _PAGE_END.sub("</page", links.embeds_as_links(source))
    root = etree.fromstring(page.encode(), _PARSER)
    if _TOO_DEEP(root):
        raise BadInput(_("its HTML is nested more than %d deep.") % MAX_DEPTH)
    _mark_link_targets(root)
    return _Converter(line_breaks).inside(root, frozenset()).strip()


def to_text(source: str) -> str:
    plain = nh3.clean(source, tags=set()) if "<" in source else source
    return " ".join(html.unescape(plain).split())


def _mark_link_targets(root: Tag) -> None:
    """Markdown has no ids, so what a link in the text leads to gets an empty anchor."""
    wanted = {unquote(href[1:]) for href in root.xpath("//a/@href") if href.startswith("#")}
    for tag in root.xpath("//*[@id] | //a[@name]") if wanted else []:
        name = tag.get("id") or tag.get("name")
        if name not in wanted or list(tag.iterancestors("table", *_KEPT_WHOLE)):
            continue
        anchor = etree.Element("link-target", name=name)
        if tag.tag in (*_HEADINGS, "p", "li"):
            anchor.tail, tag.text = (tag.text or "").lstrip(), None
            tag.insert(0, anchor)
        elif tag.getparent() is not None:
            tag.addprevious(anchor)


def _parts(tag: Tag) -> Iterator[Tag | str]:
    """Its children, and the texts between them with white space as a browser shows it."""
    text, follows_block = tag.text, tag.tag in _BLOCKS
    for child in [*tag, None]:
        at_block = (tag if child is None else child).tag in _BLOCKS
        if text:
            text = text.lstrip(" \t\r\n") if follows_block else text
            if text := text.rstrip() if at_block else text:
                yield _SPACES.sub(lambda run: "\n" * min(run[0].count("\n"), 2) or " ", text)
        if child is not None:
            yield child
            text, follows_block = child.tail, at_block


def _joined(pieces: list[str]) -> str:
    """Where two pieces both ask for new lines between them, the larger number counts."""
    joined, new_lines = [""], 0
    for piece in pieces:
        rest = piece.lstrip("\n")
        new_lines = max(new_lines, len(piece) - len(rest))
        if content := rest.rstrip("\n"):
            if not new_lines and content[0] == "[" and joined[-1].endswith("!"):
                # The link would become an image.
                joined[-1] = joined[-1][:-1] + r"\!"
            joined.append("\n" * min(new_lines, 2) + content)
            new_lines = len(rest) - len(content)
    return "".join(joined) + "\n" * new_lines


def _escaped(text: str) -> str:
    text = _SIGN.sub(lambda sign: f"\\{sign[0]}", text)
    return _BLOCK_MARK.sub(lambda mark: f"{mark[1] or ''}\\{mark[2] or mark[3]}", text)


def _apart(text: str, within: _Within) -> str:
    if within & _ONE_LINE:
        return f" {text} "
    return f"\n\n{text}\n\n" if text else ""


def _code_text(tag: Tag) -> str:
    return "".join(
        node if isinstance(node, str) else "\n" for node in tag.xpath(".//text() | .//br")
    )


class _Converter:
    def __init__(self, line_breaks: bool) -> None:
        self._line_breaks = line_breaks
        self._items_so_far: Counter[Tag] = Counter()

    def inside(self, tag: Tag, within: _Within) -> str:
        within |= {tag.tag}
        pieces = [
            self._text(part, within)
            if isinstance(part, str)
            else _CONVERSIONS.get(part.tag, _Converter.inside)(self, part, within)
            for part in _parts(tag)
        ]
        return pieces[0] if len(pieces) == 1 else _joined(pieces)

    def _text(self, text: str, within: _Within) -> str:
        pieces = [text] if "a" in within or "://" not in text else _URL.split(text)
        text = "".join(f"<{one}>" if n % 2 else _escaped(one) for n, one in enumerate(pieces))
        if "\n" not in text:
            return text
        if not self._line_breaks:
            return text.replace("\n\n", "\n")
        if "table" in within:
            return text.replace("\n", "<br>")
        return "\n\n".join(part.replace("\n", "  \n") for part in text.split("\n\n"))

    def emphasis(self, tag: Tag, within: _Within) -> str:
        text, marker = self.inside(tag, within), _MARKERS[tag.tag]
        if not (words := text.strip()):
            return text
        # Beside punctuation or across lines, CommonMark may leave the asterisks showing.
        if marker and words[0].isalnum() and words[-1].isalnum() and "\n" not in words:
            return text.replace(words, marker + words + marker)
        title = f' title="{html.escape(tag.get("title"))}"' if tag.get("title") else ""
        return text.replace(words, f"<{tag.tag}{title}>{words}</{tag.tag}>")

    def link(self, tag: Tag, within: _Within) -> str:
        text = self.inside(tag, within)
        if not (words := text.strip()) or not tag.get("href"):
            return text
        one_paragraph = re.sub(r"\n\s*\n", " ", words)
        return text.replace(words, f"[{one_paragraph}]({links.destination(tag.get('href'))})")

    def image(self, tag: Tag, _within: _Within) -> str:
        # Lazy-loading plugins leave a placeholder in `src`.
        address = tag.get("data-src") or tag.get("data-original") or tag.get("src")
        return links.image(tag.get("alt", ""), address) if address else ""

    def code(self, tag: Tag, _within: _Within) -> str:
        text = _code_text(tag)
        return text.replace(words, inline_code(words)) if (words := text.strip()) else text

    def formula(self, tag: Tag, _within: _Within) -> str:
        return f"${' '.join(_code_text(tag).split())}$"

    def code_block(self, tag: Tag, _within: _Within) -> str:
        classes = (one.get("class", "") for one in [tag, *tag.iterchildren("code")])
        named = _LANGUAGE.search(" ".join(classes))
        language = named[1] if named else tag.get("lang") or tag.get("data-enlighter-language", "")
        return f"\n\n{fenced(_code_text(tag), language)}\n\n"

    def paragraph(self, tag: Tag, within: _Within) -> str:
        return _apart(self.inside(tag, within).strip(), within)

    def heading(self, tag: Tag, within: _Within) -> str:
        words = re.sub(r"[ \n]+", " ", self.inside(tag, within).strip())
        return _apart(words if within & _ONE_LINE else f"{'#' * int(tag.tag[1])} {words}", within)

    def quotation(self, tag: Tag, within: _Within) -> str:
        text = self.inside(tag, within).strip()
        if text and not within & _ONE_LINE:
            text = "\n".join(f"> {line}" if line else ">" for line in text.split("\n"))
        return _apart(text, within)

    def items(self, tag: Tag, within: _Within) -> str:
        text = self.inside(tag, within).strip("\n")
        # An empty line above would space out the list around it.
        return f"\n{text}\n\n" if "li" in within else f"\n\n{text}\n\n"

    def item(self, tag: Tag, within: _Within) -> str:
        bullet, parent = "- ", tag.getparent()
        if parent.tag == "ol":
            start = re.fullmatch("[0-9]{1,8}", parent.get("start", ""))
            bullet = f"{int(start[0] if start else 1) + self._items_so_far[parent]}. "
            self._items_so_far[parent] += 1
        text = re.sub(r"\n(?=.)", "\n" + " " * len(bullet), self.inside(tag, within).strip())
        return f"\n{bullet}{text}\n" if text else ""

    def table(self, tag: Tag, within: _Within) -> str:
        rows = [list(row.iter("th", "td")) for row in tag.iter("tr")]
        has_header = rows and {cell.tag for cell in rows[0]} == {"th"}
        if not has_header or max(map(len, rows)) > len(rows[0]) or _RICH_TABLE(tag):
            return self.kept_whole(tag, within)
        cells = [[self._cell(cell, within | {"table"}) for cell in row] for row in rows]
        cells.insert(1, ["---"] * len(rows[0]))
        return "\n\n" + "".join(f"| {' | '.join(row)} |\n" for row in cells) + "\n"

    def _cell(self, tag: Tag, within: _Within) -> str:
        # A bar ends a cell even inside code.
        return re.sub(r"(?<!\\)\|", r"\\|", self.inside(tag, within).strip().replace("\n", " "))

    def kept_around(self, tag: Tag, within: _Within) -> str:
        """The tag stays HTML, with Markdown inside."""
        text = self.inside(tag, within).strip()
        is_bare = tag.tag == "figure" and tag.find(".//figcaption") is None
        if text and not is_bare and not within & _ONE_LINE:
            text = f"<{tag.tag}>\n\n{text}\n\n</{tag.tag}>"
        return _apart(text, within)

    def kept_whole(self, tag: Tag, _within: _Within) -> str:
        return f"\n\n{self._markup(tag)}\n\n"

    def _markup(self, part: Tag | str) -> str:
        """With no empty line, which would end the HTML block."""
        if isinstance(part, str):
            return html.escape(part, False).replace("\n", "<br>" if self._line_breaks else " ")
        if part.tag == "pre":
            markup = etree.tostring(part, encoding="unicode", method="html", with_tail=False)
            return markup.replace("\n", "&#10;")
        attributes = "".join(f' {name}="{html.escape(value)}"' for name, value in part.items())
        opening = f"<{part.tag}{attributes}>".replace("\n", " ")
        closing = "" if part.tag in empty_tags else f"</{part.tag}>"
        inside = "".join(map(self._markup, _parts(part)))
        return ("\n" if part.tag == "tr" else "") + opening + inside + closing


_CONVERSIONS: dict[str, Callable[[_Converter, Tag, _Within], str]] = {
    **dict.fromkeys(_MARKERS, _Converter.emphasis),
    **dict.fromkeys(_HEADINGS, _Converter.heading),
    **dict.fromkeys(_PARAGRAPHS, _Converter.paragraph),
    **dict.fromkeys(_KEPT_AROUND, _Converter.kept_around),
    **dict.fromkeys(_KEPT_WHOLE, _Converter.kept_whole),
    **dict.fromkeys(["code", "kbd", "samp"], _Converter.code),
    **dict.fromkeys(["ol", "ul"], _Converter.items),
    **dict.fromkeys(["script", "style"], lambda *_: ""),
    "a": _Converter.link,
    "blockquote": _Converter.quotation,
    "br": lambda *_: "  \n",
    "hr": lambda *_: "\n\n---\n\n",
    "img": _Converter.image,
    "li": _Converter.item,
    "link-target": lambda _self, tag, _within: f'<a id="{html.escape(tag.get("name"))}"></a>',
    "pre": _Converter.code_block,
    "table": _Converter.table,
    "tex": _Converter.formula,
}
