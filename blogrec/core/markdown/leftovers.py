"""Keeps the words that CommonMark and its extensions would drop."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.common.utils import normalizeReference
from markdown_it.rules_block import StateBlock, paragraph, reference, table
from markdown_it.rules_block.table import escapedSplit, getLine
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.footnote.index import footnote_ref

# In tokens, of which a list takes two.
MAX_NESTING = 40
_MAX_BRACKETS = 5
# Short rows are filled up, so a few characters can make many cells. Each costs far more to
# build than its length says.
_FILLED_CELL_COST = 50
_FENCE_OPTIONS = re.compile(
    r"""\s*(?:[\w+#.-]++(?=[\s{]|$))?\s*(?:\{.*\}|(?:\s*\w+=(?:"[^"]*"|\S+))*+)""", re.A
)
_DEFINITION = re.compile(r"\[((?:[^][\\]|\\.){1,999}+)\]:\s*(\S*)")
_USE = re.compile(r"^[ >]*+\[[^][]++\]:|\[((?:[^][\\]|\\.){1,999}+)\]", re.M)
_ADDRESS = re.compile(r"(?:[a-z]+://|mailto:|\.{0,2}/|[#<])[^，。；：！？、（）]*", re.I)
_FOOTNOTE_MARK = re.compile(r"\[\^[^][\s]{1,200}+\]")
_DUNDER_FILE = re.compile(r"__[a-z]{1,30}__(?=\.[a-z]|/)")


def leftovers_plugin(parser: MarkdownIt) -> None:
    parser.options["maxNesting"] = MAX_NESTING + 4
    parser.block.ruler.before("blockquote", "too_deep", _too_deep)
    parser.block.ruler.at("table", _whole_table, {"alt": ["paragraph", "reference"]})
    parser.block.ruler.at("reference", _definition)
    parser.inline.ruler.before("link", "too_many_brackets", _too_many_brackets)
    parser.inline.ruler.before("emphasis", "dunder_file", _dunder_file)
    parser.core.ruler.after("inline", "fence_captions", _fence_captions)


def footnotes_plugin(parser: MarkdownIt) -> None:
    parser.use(footnote_plugin, inline=False)
    parser.inline.ruler.at("footnote_ref", _footnote_mark)
    parser.core.ruler.before("footnote_tail", "unused_footnotes", _unused_footnotes)


def _too_deep(state: StateBlock, first: int, last: int, silent: bool) -> bool:
    """At its own limit, the parser would skip the rest."""
    return state.level >= MAX_NESTING and paragraph(state, first, last, silent)


def _too_many_brackets(state: StateInline, silent: bool) -> bool:
    """Gives up looking for a link's end, which costs more with each bracket left open."""
    if is_hopeless := silent and state.level > _MAX_BRACKETS and state.src[state.pos] in "![":
        state.pos = state.posMax
    return is_hopeless


def _whole_table(state: StateBlock, first: int, last: int, silent: bool) -> bool:
    """Cells beyond the header's join the row's last one."""
    known = len(state.tokens)
    if not table(state, first, last, silent):
        return False
    cells: list[Token] = []
    for token in state.tokens[known:]:
        if token.type == "inline":
            cells.append(token)
        elif token.type == "tr_close":
            row = getLine(state, (cells[0].map or [first])[0]).strip()
            typed = escapedSplit(row.removeprefix("|"))
            state.env["budget"].spend(_FILLED_CELL_COST * max(len(cells) - len(typed), 0))
            typed = typed[len(cells) - 1 :]
            if any(map(str.strip, typed[1:])):
                cells[-1].content = "|".join(typed if typed[-1] else typed[:-1]).strip()
            cells = []
    return True


def _definition(state: StateBlock, first: int, last: int, silent: bool) -> bool:
    """`[注意]: 先备份` is a sentence, unless a link uses that name."""
    if not (found := _DEFINITION.match(state.src, state.bMarks[first] + state.tShift[first])):
        return False
    if not _ADDRESS.fullmatch(found[2]):
        if "used_labels" not in state.env:
            state.env["used_labels"] = set(map(normalizeReference, _USE.findall(state.src)))
        label = normalizeReference(found[1])
        is_defined = label in state.env.get("references", ())
        if is_defined or label not in state.env["used_labels"] or label.startswith("^"):
            return False
    return reference(state, first, last, silent)


def _fence_captions(state: StateCore) -> None:
    """What follows a fence's marks, beyond a language and its options, stands above the code."""
    tokens = []
    for token in state.tokens:
        options = _FENCE_OPTIONS.match(token.info) if token.type == "fence" else None
        if options and (caption := token.info[options.end() :].strip()):
            words = [Token("text", "", 0, content=caption)]
            tokens.append(Token("caption_open", "p", 1, block=True))
            tokens.append(Token("inline", "", 0, content=caption, children=words))
            tokens.append(Token("caption_close", "p", -1, block=True))
        tokens.append(token)
    state.tokens = tokens


def _dunder_file(state: StateInline, silent: bool) -> bool:
    """`__init__.py` is a file, not bold."""
    if not (found := _DUNDER_FILE.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.push("text", "", 0).content = found[0]
    state.pos = found.end()
    return True


def _footnote_mark(state: StateInline, silent: bool) -> bool:
    """The plugin alone would search the whole paragraph for each missing bracket."""
    return bool(_FOOTNOTE_MARK.match(state.src, state.pos)) and footnote_ref(state, silent)


def _unused_footnotes(state: StateCore) -> None:
    """A note that nothing refers to, or that repeats a name, stays where it was typed."""
    if notes := state.env.get("footnotes"):
        used = {note["label"] for note in notes["list"].values()}
        state.tokens = list(_without_unused(state.tokens, used))


def _without_unused(tokens: list[Token], used: set[str]) -> Iterator[Token]:
    are_notes: list[bool] = []
    for position, token in enumerate(tokens):
        if token.type == "footnote_reference_open":
            label = token.meta["label"]
            are_notes.append(label in used and not any(are_notes))
            used.discard(label)
            if are_notes[-1]:
                yield token
                continue
            mark = Token("text", "", 0, content=f"[^{label}]: ")
            if tokens[position + 1].type == "paragraph_open":
                text = tokens[position + 2]
                text.children = [mark, *(text.children or [])]
            else:
                yield mark
        elif token.type != "footnote_reference_close" or are_notes.pop():
            yield token
