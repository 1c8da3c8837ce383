"""TeX between dollar signs, turned into MathML, which browsers draw with no script."""

import html
import re
from functools import lru_cache
from typing import Any
from xml.etree.ElementTree import tostring

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

MAX_LENGTH = 10_000
TAGS = {
    *["math", "menclose", "mfrac", "mi", "mmultiscripts", "mn", "mo", "mover", "mpadded"],
    *["mphantom", "mprescripts", "mroot", "mrow", "mspace", "msqrt", "mstyle", "msub", "msubsup"],
    *["msup", "mtable", "mtd", "mtext", "mtr", "munder", "munderover"],
}
# No sizes or offsets with which a formula could cover the page around it.
ATTRIBUTES = {
    *["accent", "accentunder", "columnalign", "display", "displaystyle", "fence", "form"],
    *["largeop", "linethickness", "mathcolor", "mathvariant", "maxsize", "minsize"],
    *["movablelimits", "notation", "separator", "stretchy", "width"],
}
# A few nested macros can expand without bound.
_MACRO = re.compile(r"\\(?:(?:re)?new(?:command|environment)|def|DeclareMathOperator)(?![a-zA-Z])")
_ALIGNED = re.compile(r"(\\(?:begin|end))\{aligned\}")


def formulas_plugin(parser: MarkdownIt) -> None:
    # As in Pandoc, so that "$5 or $10" stays a price.
    strict = {"allow_space": False, "allow_digits": False, "allow_blank_lines": False}
    parser.use(dollarmath_plugin, allow_labels=False, double_inline=True, **strict)
    for name in ("math_inline", "math_inline_double", "math_block"):
        parser.add_render_rule(name, _render)
    parser.inline.ruler.before("math_inline", "spaced_display_math", _spaced_display)


def _spaced_display(state: Any, silent: bool) -> bool:
    """`$$ … $$` may hold spaces and line breaks inside a paragraph too."""
    if not state.src.startswith("$$", state.pos):
        return False
    start = state.pos + 2
    end = state.src.find("$$", start, min(state.posMax, start + MAX_LENGTH))
    if end < 0 or not (source := state.src[start:end].strip()):
        return False
    if not silent:
        token = state.push("math_inline_double", "math", 0)
        token.content, token.markup = source, "$$"
    state.pos = end + 2
    return True


def _render(_renderer: Any, tokens: Any, position: int, _options: Any, _env: Any) -> str:
    token = tokens[position]
    return mathml(token.content.strip(), is_block=token.type != "math_inline")


@lru_cache(maxsize=1024)
def mathml(source: str, *, is_block: bool = False) -> str:
    """A formula that cannot be converted is shown as it was typed."""
    as_typed = f"<code>{html.escape(source)}</code>"
    if len(source) > MAX_LENGTH or _MACRO.search(source):
        return as_typed
    try:
        display = "block" if is_block else "inline"
        tree = convert_to_element(_ALIGNED.sub(r"\1{align*}", source), display=display)
        for element in tree.iter():
            # The converter writes character references as text.
            element.text = element.text and html.unescape(element.text)
        markup = tostring(tree, "unicode", short_empty_elements=False)
    except Exception:  # The converter's errors share no base class.
        return as_typed
    return f'<span class="formula">{markup}</span>' if is_block else markup
