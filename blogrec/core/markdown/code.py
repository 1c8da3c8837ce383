"""Fenced code. Highlighting is left out where it would cost too much, so it refuses no text."""

import html
import re
import time
from collections.abc import Iterator
from functools import lru_cache
from io import StringIO
from typing import Any

from markdown_it import MarkdownIt
from pygments.formatters import HtmlFormatter
from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name
from pygments.util import ClassNotFound

# Some lexers take quadratic time, or worse, over code that is not in their language.
MAX_HIGHLIGHTED_LENGTH = 50_000
MAX_SECONDS = 2
_LONG_GAP = re.compile(r"\S\s{200}")
_FORMATTER = HtmlFormatter(nowrap=True)


def code_plugin(parser: MarkdownIt) -> None:
    parser.add_render_rule("fence", _render)


def _render(_renderer: Any, tokens: Any, position: int, _options: Any, env: Any) -> str:
    code, language = tokens[position].content, "".join(tokens[position].info.lower().split()[:1])
    markup = _highlighted(code, language, env) or html.escape(code, quote=False)
    kind = ' class="language-mermaid"' if language == "mermaid" else ""
    return f"<pre>{env['fragments'].hold(f'<code{kind}>{markup}</code>')}</pre>\n"


def _highlighted(code: str, language: str, env: Any) -> str:
    deadline = env.setdefault("highlight_until", time.thread_time() + MAX_SECONDS)
    if len(code) > MAX_HIGHLIGHTED_LENGTH or time.thread_time() > deadline:
        return ""
    if _LONG_GAP.search(f".{code}") or not (lexer := _lexer(language)):
        return ""

    def pieces() -> Iterator[tuple[Any, str]]:
        for number, piece in enumerate(lexer.get_tokens(code)):
            if number % 16 == 0 and time.thread_time() > deadline:
                raise TimeoutError
            yield piece

    try:
        _FORMATTER.format(pieces(), output := StringIO())
    except TimeoutError:
        return ""
    markup, budget = output.getvalue(), env["budget"]
    if budget.spent + len(markup) > budget.limit // 2:
        return ""
    budget.spend(len(markup))
    return markup


@lru_cache(maxsize=256)
def _lexer(language: str) -> Lexer | None:
    try:
        return get_lexer_by_name(language, stripnl=False)
    except ClassNotFound:
        return None
