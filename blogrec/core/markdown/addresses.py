"""Which text is an address. As in GFM, a bare one starts with a scheme or `www.`, or is email."""

import re
from collections.abc import Iterator

import nh3
from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

# Letters of any script, but only ASCII's punctuation: Chinese puts no space after its own.
_CHARACTER = r"(?:[\w#$%&+/=@^|{}'-]|[.,;:!?](?![^\x00-\x7f])|[.:?](?=\w)|\*(?!\*)|~(?!~))"
_HOST = (
    r"(?:[\w.%+:-]{1,100}@)?(?:[A-Za-z0-9][A-Za-z0-9_.-]*+|\w[\w.-]*+|\[[0-9a-f:]++\])(?::[0-9]++)?"
)
_REST = rf"(?:[/?#](?:{_CHARACTER}|\({_CHARACTER}*+\)|\[{_CHARACTER}*+\])*+)?"
_AFTER_SCHEME = re.compile(f"://{_HOST}{_REST}")
_SCHEME = re.compile(r"(?:https?|ftp)\Z", re.I)
_WITHOUT_SCHEME = re.compile(
    rf"(?<![A-Za-z0-9_.+/@-])(?:(www\.[A-Za-z0-9-]++(?:\.[A-Za-z0-9-]++)++(?::[0-9]++)?{_REST})"
    # Neither `icon@2x.png` nor `git@host.org:path` is mail.
    r"|(?:mailto:)?[A-Za-z0-9_.+-]++@(?![0-9]x\.)(?:[A-Za-z0-9-]++\.)+[A-Za-z]{2,}+(?![0-9-]|:[!-~]))"
)
_SENTENCE_MARKS = ".,;:!?*_~'"
_ANY_SCHEME = re.compile(r"([a-z][a-z0-9+.-]*):(?!:)|\w+::", re.I)


def addresses_plugin(parser: MarkdownIt) -> None:
    parser.inline.ruler.after("text", "address", _with_scheme)
    parser.core.ruler.after("text_join", "addresses_without_scheme", _without_scheme)
    parser.validateLink = _can_be_followed  # type: ignore[method-assign]
    # Shown as typed, not decoded.
    parser.normalizeLinkText = lambda link: link  # type: ignore[method-assign]


def _can_be_followed(url: str) -> bool:
    """The cleaner would drop any other address, so `<std::vector>` had better stay text."""
    found = _ANY_SCHEME.match(url)
    is_allowed = not found or (found[1] or "").lower() in nh3.ALLOWED_URL_SCHEMES
    return is_allowed or url.startswith("data:image/")


def _link(parser: MarkdownIt, address: str, text: str) -> list[Token]:
    return [
        Token("link_open", "a", 1, attrs={"href": parser.normalizeLink(address)}),
        Token("text", "", 0, content=text),
        Token("link_close", "a", -1),
    ]


def _with_scheme(state: StateInline, silent: bool) -> bool:
    """Read before emphasis and formulas, whose signs an address may hold."""
    if silent or state.linkLevel or not state.src.startswith("://", state.pos):
        return False
    scheme = _SCHEME.search(state.src, max(state.pos - 5, 0), state.pos)
    if not scheme or not state.pending.endswith(scheme[0]):
        return False
    if not (found := _AFTER_SCHEME.match(state.src, state.pos, state.posMax)):
        return False
    rest = found[0].rstrip(_SENTENCE_MARKS)
    state.pending = state.pending[: -len(scheme[0])]
    for made in _link(state.md, scheme[0] + rest, scheme[0] + rest):
        token = state.push(made.type, made.tag, made.nesting)
        token.attrs, token.content = made.attrs, made.content
    state.pos += len(rest)
    return True


def _without_scheme(state: StateCore) -> None:
    for block in state.tokens:
        if block.type == "inline" and ("www." in block.content or "@" in block.content):
            block.children = list(_linked(state.md, block.children or []))


def _linked(parser: MarkdownIt, tokens: list[Token]) -> Iterator[Token]:
    links = 0
    for token in tokens:
        if token.tag == "a":
            links += token.nesting
        elif token.type == "typed_html" and (tag := re.match(r"<(/?)a\b", token.content, re.I)):
            links += -1 if tag[1] else 1
        if links or token.type != "text":
            yield token
            continue
        done = 0
        for found in _WITHOUT_SCHEME.finditer(token.content):
            text = found[0].rstrip(_SENTENCE_MARKS)
            address = f"http://{text}" if found[1] else "mailto:" + text.removeprefix("mailto:")
            yield Token("text", "", 0, content=token.content[done : found.start()])
            yield from _link(parser, address, text)
            done = found.start() + len(text)
        yield Token("text", "", 0, content=token.content[done:])
