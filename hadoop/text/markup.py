"""The text that a reader sees in a post's sanitized HTML."""

import html
import re

_REST_OF_TAG = r'(?:[^>"]++|"[^"]*+")*+>'
_INLINE_TAG = re.compile(
    rf"</?(?:a|abbr|b|code|del|em|i|ins|kbd|mark|s|small|span|strong|sub|sup|u)\b{_REST_OF_TAG}"
)
_TAG = re.compile(f"<{_REST_OF_TAG}")


def visible_text(clean_html: str) -> str:
    # Chinese puts no space before code, and an option is known by the space before it.
    spaced = clean_html.replace("<code>-", " -")
    return " ".join(html.unescape(_TAG.sub(" ", _INLINE_TAG.sub("", spaced))).split())
