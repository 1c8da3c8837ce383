"""Two CommonMark rules that assume spaces between words, mended for Chinese and Japanese."""

import re
from collections.abc import Callable

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline, emphasis, strikethrough

_WIDE = re.compile(
    r"[\u2e80-\u30ff\u3400-\u9fff\uf900-\ufaff\ufe30-\ufe4f\uff00-\uffef\U00020000-\U0003134f]"
)
# Marks that Chinese shares with English, so they decide nothing alone.
_SHARED_MARKS = "“”‘’…—·"
_Rule = Callable[[StateInline, bool], bool]


def chinese_plugin(parser: MarkdownIt) -> None:
    parser.inline.ruler.at("emphasis", _beside_wide_text(emphasis.tokenize))
    parser.inline.ruler.at("strikethrough", _beside_wide_text(strikethrough.tokenize))
    parser.core.ruler.push("join_wide_lines", _join_lines)


def _beside_wide_text(tokenize: _Rule) -> _Rule:
    """Punctuation inside the marks must not stop them, as it does in `**注意：**这里`."""

    def rule(state: StateInline, silent: bool) -> bool:
        start, known = state.pos, len(state.delimiters)
        if not tokenize(state, silent):
            return False
        before = state.src[start - 1] if start else " "
        after = state.src[state.pos] if state.pos < state.posMax else " "
        is_in_word = state.src[start] == "_" and before.isalnum() and after.isalnum()
        if _WIDE.search(before + after) and not is_in_word:
            for delimiter in state.delimiters[known:]:
                delimiter.open, delimiter.close = not after.isspace(), not before.isspace()
        return True

    return rule


def _join_lines(state: StateCore) -> None:
    """A browser would show a line break between two Chinese characters as a space."""
    for block in state.tokens:
        before, waiting = "", None
        for token in block.children or []:
            if token.type == "softbreak":
                waiting = token
            elif token.content:
                if waiting and _needs_no_space(before + token.content[0]):
                    waiting.type = "text"
                before, waiting = token.content[-1], None


def _needs_no_space(pair: str) -> bool:
    wide = _WIDE.findall(pair)
    has_wide_mark = any(not char.isalnum() for char in wide)
    return len(wide) == 2 or has_wide_mark or (bool(wide) and len(pair.strip(_SHARED_MARKS)) == 1)
