"""Which dollar signs hold a formula. Prices and a shell's variables stay text."""

import re
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline

from blogrec.core.markdown.mathml import MAX_LENGTH, Converter

_DISPLAY = re.compile(r"\$\$(?!\$)((?:[^$\\`]|\\.|\$(?!\$))++)\$\$", re.S)
_INLINE = re.compile(r"\$((?:\\text\{[^{}`]*+\}|[^$\\`]|\\.)++)\$", re.S)
_COMMAND = re.compile(r"\\[A-Za-z{]|[\^_]\{")
_SCRIPT = re.compile(r"[\w)]\^\w|(?<![A-Za-z])[A-Za-z]_\w(?![A-Za-z])")
_NAMES = re.compile(r"\w+(?:[.,]\w+)*")
_ALPHANUMERIC = re.compile(r"[A-Za-z0-9]")
_VARIABLE_START = re.compile(r"[A-Za-z_{(@#?*!]")
# What stands before the second sign in `$HOME/$USER`, `$a和$b`, `$foo$bar` or `${a}${b}`.
_VARIABLE = re.compile(
    r".*(?:[-+/:;,.=&|>_\"'(\[\\]|[^\x00-\x7f])|[A-Za-z0-9]\w{2,}(?<!_.)|\{\w+\}|\(\w{2,}\)", re.S
)
_PRICE = re.compile(r"[0-9][0-9,.]*+[kKmM]?(?:[^\x00-\x7f×÷±≤≥≠°α-ω]|[,.;)]? [A-Za-z]{2,} |[-/~]$)")
_ONLY_WORDS = re.compile(r"(?:[\s,.;:，。、；：]|[A-Za-z]{2,}+|[\u3400-\u9fff])*+")
_SYMBOLS = re.compile(r"(?:[^A-Za-z\x80-\U0010ffff]|[A-Za-z](?![A-Za-z]))++")
_NOT_A_MARK = re.compile(r"`[^`]*`|\\.")
_UNDERLINE = re.compile(r"=+|-+")


def formulas_plugin(parser: MarkdownIt) -> None:
    parser.block.ruler.before("lheading", "paragraph_with_formula", _paragraph)
    parser.inline.ruler.before("escape", "formula", _formula)
    parser.core.ruler.push("draw_formulas", _draw)
    parser.add_render_rule("formula", _render)


def _formula(state: StateInline, silent: bool) -> bool:
    text, start = state.src, state.pos
    if text[start] != "$":
        return False
    if is_display := text.startswith("$$", start):
        found = _DISPLAY.match(text, start, state.posMax)
        # As in "echo $$ or kill $$".
        is_formula = found and not (" " in found[1] and _ONLY_WORDS.fullmatch(found[1]))
    else:
        found = _INLINE.match(text, start, min(state.posMax, start + MAX_LENGTH))
        before = text[start - 1 : start]
        after = text[found.end() : found.end() + 1] if found else ""
        is_formula = found and _is_formula(before, found[1].replace("\u200b", "") or " ", after)
    if found and is_formula:
        if not silent:
            token = state.push("formula", "math", 0)
            token.content, token.markup = found[1], "$$" if is_display else "$"
        state.pos = found.end()
    elif is_display:
        if not silent:
            state.append_pending("$$")
        state.pos += 2
    return state.pos > start


def _is_formula(before: str, inside: str, after: str) -> bool:
    """Of what stands between two single signs, and the characters around them."""
    is_tex, starts_name = bool(_COMMAND.search(inside)), bool(_VARIABLE_START.match(after))
    if "://" in inside or (after.isdigit() and not is_tex):
        return False
    if inside[0].isspace() or inside[-1].isspace():
        # A sign that touches a word outside more likely belongs to that word.
        if starts_name or after.isdigit() or before.isdigit():
            return False
        is_padded = inside[0] == inside[-1] == " " and _ALPHANUMERIC.search(inside)
        return is_tex or bool(is_padded and (_SYMBOLS.fullmatch(inside) or _SCRIPT.search(inside)))
    if is_tex:
        return True
    if _ALPHANUMERIC.match(before) and inside[0] not in "_^":
        return False
    if _PRICE.match(inside) or (starts_name and _VARIABLE.fullmatch(inside)):
        return False
    return bool(_NAMES.fullmatch(inside) or not _ONLY_WORDS.fullmatch(inside))


def _line(state: StateBlock, number: int) -> str:
    return state.src[state.bMarks[number] + state.tShift[number] : state.eMarks[number]].rstrip()


def _marks(line: str) -> int:
    return _NOT_A_MARK.sub("", line).count("$$") if "$$" in line else 0


def _paragraph(state: StateBlock, first: int, last: int, _silent: bool) -> bool:
    """A paragraph in which `$$` spans lines. Those lines start no list, heading or quotation."""
    if "has_display_marks" not in state.env:
        state.env["has_display_marks"] = "$$" in state.src
    if not state.env["has_display_marks"]:
        return False
    outer, state.parentType = state.parentType, "paragraph"
    number, spans_lines = first, False
    while True:
        is_open = _marks(_line(state, number)) % 2 == 1
        while is_open and (closing := _closing_line(state, number, last)):
            number, spans_lines = closing, True
            is_open = _marks(_line(state, number)) % 2 == 0
        number += 1
        if _ends_paragraph(state, number, last):
            break
    state.parentType = outer
    if spans_lines:
        state.line = number
        state.push("paragraph_open", "p", 1).map = [first, number]
        token = state.push("inline", "", 0)
        token.content = state.getLines(first, number, state.blkIndent, False).strip()
        token.map, token.children = [first, number], []
        state.push("paragraph_close", "p", -1)
    return spans_lines


def _ends_paragraph(state: StateBlock, number: int, last: int) -> bool:
    if number >= last or state.isEmpty(number):
        return True
    if state.sCount[number] < 0 or state.is_code_block(number):
        return False
    rules = state.md.block.ruler.getRules("paragraph")
    is_underline = bool(_UNDERLINE.fullmatch(_line(state, number)))
    return is_underline or any(rule(state, number, last, True) for rule in rules)


def _closing_line(state: StateBlock, opening: int, last: int) -> int | None:
    indent = min(state.blkIndent, state.sCount[opening])
    has_gap = has_tex = False
    for number in range(opening + 1, last):
        if not (line := _line(state, number)):
            if _line(state, opening) != "$$":
                break
            has_gap = True
        elif 0 <= state.sCount[number] < indent or line.startswith(("```", "~~~", "# ", "## ")):
            break
        elif _marks(line):
            # Across empty lines, a stray mark must not swallow paragraphs.
            return number if not has_gap or (line == "$$" and has_tex) else None
        elif has_gap and ("$" in line or "`" in line):
            break
        has_tex = has_tex or bool(_COMMAND.search(line))
    return None


def _draw(state: StateCore) -> None:
    """In the order of the text, which is that of the equations' numbers."""
    converter = Converter()
    for block in state.tokens:
        if block.type == "fence" and block.info.strip() == "math":
            found = [block]
        else:
            found = [token for token in block.children or [] if token.type == "formula"]
        for token in found:
            if markup := converter.convert(token.content, is_display=token.markup != "$"):
                state.env["budget"].spend(len(markup))
                token.type, token.meta = "formula", {"mathml": markup}
            elif token.type == "formula":
                token.type, token.content = "code_inline", token.content.join([token.markup] * 2)


def _render(_renderer: Any, tokens: Any, position: int, _options: Any, env: Any) -> str:
    markup = tokens[position].meta["mathml"]
    if tokens[position].markup != "$":
        markup = f'<span class="formula">{markup}</span>'
    return env["fragments"].hold(markup)
