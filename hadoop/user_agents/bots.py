"""Bots, by crawlerdetect's list.

Its one pattern of some 1,400 alternatives takes milliseconds on a browser's long header, so here
each alternative is tried only on text that has the letters it begins with.
"""

import re
from collections import defaultdict
from functools import cache

from crawlerdetect import providers

_HARMLESS = re.compile("|".join(providers.exclusions.data), re.IGNORECASE)
_LONGEST_NAME = 100
_KEY_LENGTH = 3
_PLAIN_START = re.compile(r"\^?([\w -]{3})(?![?*{])")
# The list ends with a pattern for any word that holds one of a few telling parts.
_ANY_WORD = r"[a-z0-9\-_]*"
# Only a bot tells a site where to read about it, or whom to write to.
_CONTACT = re.compile(r"https?://(?:www\.)?([\w.-]+)|@([a-z][\w-]*\.[a-z]{2,})\b")
# Apps that people read in, whose own fetchers are on the list.
_IN_APP = re.compile(r"MicroMessenger/|baiduboxapp/|AlipayClient/|DingTalk/|__weibo__|Sogou\w+/")
_SURELY_A_BOT = re.compile(r"spider|(?<!cu)bot\b|crawl|headless", re.IGNORECASE)


@cache
def _index() -> tuple[dict[str, list[str]], list[str]]:
    """Patterns by their first letters, and those that could begin with anything."""
    by_start, others = defaultdict(list), []
    for pattern in providers.crawlers.data:
        if "|" not in pattern and (start := _PLAIN_START.match(pattern)):
            by_start[start[1].lower()].append(pattern)
        else:
            others.append(pattern.removeprefix(_ANY_WORD))
    return dict(by_start), others


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    """For text in lower case, which is searched several times quicker than with IGNORECASE."""
    return re.compile(re.sub(r"(?<!\\)[A-Z]", lambda letter: letter[0].lower(), pattern))


def bot_name(user_agent: str) -> str:
    """Empty for a person."""
    if _IN_APP.search(user_agent) and not _SURELY_A_BOT.search(user_agent):
        return ""
    # Headers are ASCII, and other letters can change length with their case.
    text = _HARMLESS.sub("", user_agent).encode("ascii", "replace").decode()
    lower, (by_start, others) = text.lower(), _index()
    starts = by_start.keys() & {lower[n : n + _KEY_LENGTH] for n in range(len(lower))}
    patterns = [*(pattern for start in starts for pattern in by_start[start]), *others]
    if spans := [match.span() for it in patterns if (match := _compiled(it).search(lower))]:
        start, end = min(spans)
        # The whole word: "Baiduspider" for "spider".
        before, after = re.split(r"[^\w-]", text[:start])[-1], re.split(r"[^\w-]", text[end:])[0]
        name = before + text[start:end] + (after if text[end - 1].isalpha() else "")
        return name.partition("/")[0].strip(" ;(")[:_LONGEST_NAME] or "bot"
    contact = _CONTACT.search(lower)
    return (contact[1] or contact[2])[:_LONGEST_NAME] if contact else ""
