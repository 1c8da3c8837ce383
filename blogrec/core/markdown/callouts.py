"""A quotation that starts with `[!NOTE]` or its like, as on GitHub."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.token import Token

KINDS = ["note", "tip", "important", "warning", "caution"]
CLASSES = {
    "blockquote": {"callout", *(f"callout-{kind}" for kind in KINDS)},
    "p": {"callout-title", "callout-kind"},
}
_MARK = re.compile(rf"\[!({'|'.join(KINDS)})\](?![(\[])[ \t]*(.*)\n?", re.I | re.A)


def callouts_plugin(parser: MarkdownIt) -> None:
    parser.core.ruler.after("block", "callouts", _find_callouts)


def _find_callouts(state: StateCore) -> None:
    if "[!" in state.src:
        state.tokens = list(_with_titles(state.tokens))


def _with_titles(tokens: list[Token]) -> Iterator[Token]:
    for position, token in enumerate(tokens):
        yield token
        if token.type != "blockquote_open" or tokens[position + 1].type != "paragraph_open":
            continue
        opening, text, closing = tokens[position + 1 : position + 4]
        if mark := _MARK.match(text.content):
            token.attrSet("class", f"callout callout-{mark[1].lower()}")
            # The style sheet says the kind in the language of the text.
            classes = "callout-title" if mark[2] else "callout-title callout-kind"
            yield Token("callout_title_open", "p", 1, attrs={"class": classes}, block=True)
            yield Token("inline", "", 0, content=mark[2] or mark[1].capitalize(), children=[])
            yield Token("callout_title_close", "p", -1, block=True)
            text.content = text.content[mark.end() :]
            opening.hidden = closing.hidden = not text.content
