"""HTML to Markdown that renders alike. What Markdown cannot say stays HTML."""

import html
import re
from collections.abc import Callable
from typing import Any

import nh3
from bs4 import BeautifulSoup, NavigableString, Tag
from django.utils.translation import gettext as _
from markdownify import MarkdownConverter

from blogrec.core.files import BadInput
from blogrec.transfer.markup import links
from blogrec.transfer.markup.code import fenced

MAX_DEPTH = 150
_BLOCKS = re.compile(
    r"address|blockquote|br|d[dlt]|details|div|fig\w+|h[1-6r]|li|[ou]l|p|pre|section|summary"
    r"|t(able|body|head|foot|[dhr])"
)
_URL = re.compile(r"(https?://[!#-&*-;=?-Z_a-z~]*[\w/=-])", re.A)
_LANGUAGE = re.compile(r"(?:lang(?:uage)?[-:]|brush: ?)([\w+#]+)")
_Conversion = Callable[[Any, Tag, str, set[str]], str]


def to_markdown(source: str, *, line_breaks: bool = False) -> str:
    """With `line_breaks`, new lines and empty lines count, as in WordPress's classic editor."""
    soup = BeautifulSoup(f"<body>{links.embeds_as_links(source)}", "lxml")
    _check_depth(soup)
    if line_breaks:
        _mark_line_breaks(soup)
    converter = _Converter(heading_style="atx", bullets="-", escape_misc=True)
    return converter.convert_soup(soup).strip()


def to_text(source: str) -> str:
    plain = nh3.clean(source, tags=set()) if "<" in source else source
    return " ".join(html.unescape(plain).split())


def _check_depth(soup: Tag) -> None:
    level = [soup]
    for _depth in range(MAX_DEPTH):
        if not (
            level := [tag for above in level for tag in above.children if isinstance(tag, Tag)]
        ):
            return
    raise BadInput(_("its HTML is nested more than %d deep.") % MAX_DEPTH)


def _mark_line_breaks(soup: BeautifulSoup) -> None:
    for node in list(soup.strings):
        if "\n" not in node or any(tag.name in ("pre", "code") for tag in node.parents):
            continue
        text = str(node)
        if _is_edge(node.previous_sibling or node.parent):
            text = text.lstrip()
        if _is_edge(node.next_sibling or node.parent):
            text = text.rstrip()
        pieces: list[Tag | NavigableString] = []
        for piece in re.split(r"(\n\s*)", text):
            if piece.startswith("\n"):
                pieces.append(soup.new_tag("gap" if piece.count("\n") > 1 else "br"))
            else:
                pieces.append(NavigableString(piece))
        node.replace_with(*pieces)


def _is_edge(node: Any) -> bool:
    return isinstance(node, Tag) and (node.name == "body" or bool(_BLOCKS.fullmatch(node.name)))


def _inline(marker: str = "") -> _Conversion:
    def convert(_converter: Any, tag: Tag, text: str, parent_tags: set[str]) -> str:
        words = text.strip()
        if not words or "_noformat" in parent_tags:
            return text
        # Beside punctuation or across lines, CommonMark may leave the asterisks showing.
        if marker and words[0].isalnum() and words[-1].isalnum() and "\n" not in words:
            return text.replace(words, marker + words + marker)
        title = f' title="{html.escape(str(tag["title"]))}"' if tag.get("title") else ""
        return text.replace(words, f"<{tag.name}{title}>{words}</{tag.name}>")

    return convert


def _block(_converter: Any, tag: Tag, text: str, parent_tags: set[str]) -> str:
    if "_inline" in parent_tags or not text.strip():
        return text
    if tag.name == "figure" and not tag.find("figcaption"):
        return f"\n\n{text.strip()}\n\n"
    return f"\n\n<{tag.name}>\n\n{text.strip()}\n\n</{tag.name}>\n\n"


def _as_html(_converter: Any, tag: Tag, text: str, parent_tags: set[str]) -> str:
    # An empty line would end the HTML block.
    markup = str(tag).replace("<gap></gap>", "<br><br>")
    return "\n\n" + re.sub(r"\n(?=\s*\n)", "&#10;" if tag.find("pre") else "", markup) + "\n\n"


class _Converter(MarkdownConverter):
    convert_b = convert_strong = _inline("**")
    convert_i = convert_em = _inline("*")
    convert_s = convert_del = convert_strike = _inline("~~")
    convert_sub = convert_sup = convert_ins = convert_u = convert_mark = _inline()
    convert_abbr = convert_acronym = convert_cite = convert_q = convert_var = _inline()
    convert_figure = convert_details = convert_dl = convert_dt = convert_dd = _block
    convert_figcaption = convert_summary = _as_html

    def escape(self, text: str, parent_tags: set[str]) -> str:
        escape = super().escape  # type: ignore[misc]
        pieces = [text] if "a" in parent_tags else _URL.split(text)
        return "".join(
            f"<{piece}>" if place % 2 else escape(piece, parent_tags).replace("$", r"\$")
            for place, piece in enumerate(pieces)
        )

    def convert_gap(self, tag: Tag, text: str, parent_tags: set[str]) -> str:
        return " " if parent_tags & {"_inline", "a"} else "\n\n"

    def convert_address(self, tag: Tag, text: str, parent_tags: set[str]) -> str:
        return f"\n\n{text.strip()}\n\n"

    def convert_tex(self, tag: Tag, text: str, parent_tags: set[str]) -> str:
        return f"${' '.join(tag.get_text().split())}$"

    def convert_a(self, tag: Tag, text: str, parent_tags: set[str]) -> str:
        if not (words := text.strip()) or not tag.get("href") or "_noformat" in parent_tags:
            return text
        one_paragraph = re.sub(r"\n\s*\n", " ", words)
        return text.replace(words, f"[{one_paragraph}]({links.destination(str(tag['href']))})")

    def convert_img(self, tag: Tag, text: str, parent_tags: set[str]) -> str:
        # Lazy-loading plugins leave a placeholder in `src`.
        address = tag.get("data-src") or tag.get("data-original") or tag.get("src")
        return links.image(str(tag.get("alt", "")), str(address)) if address else ""

    def convert_pre(self, tag: Tag, text: str, parent_tags: set[str]) -> str:
        for line_break in tag.find_all("br"):
            line_break.replace_with("\n")
        classes = [
            name for one in (tag, tag.code or tag) for name in one.get_attribute_list("class")
        ]
        named = _LANGUAGE.search(" ".join(classes))
        language = named[1] if named else tag.get("lang") or tag.get("data-enlighter-language", "")
        return f"\n\n{fenced(tag.get_text(), str(language))}\n\n"

    def convert_table(self, tag: Tag, text: str, parent_tags: set[str]) -> str:
        has_header = tag.tr is not None and tag.tr.th is not None and tag.tr.td is None
        too_rich = tag.select_one("[colspan],[rowspan],caption,tfoot,table,pre,ul,ol,p,br,gap")
        if has_header and not too_rich:
            return f"\n\n{text.strip()}\n\n"
        return _as_html(self, tag, text, parent_tags)
