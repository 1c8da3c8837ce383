"""What a User-Agent header says about its sender. A name that can't be told is empty."""

import re
from functools import lru_cache
from typing import NamedTuple

from crawlerdetect import CrawlerDetect

_LONGEST = 500

# The first match wins, so a product comes before those that it claims to be like.
_BROWSERS = {
    "WeChat": "MicroMessenger",
    "Edge": "Edg(e|A|iOS)?/",
    "Opera": "OPR/|Opera",
    "Firefox": "Firefox/|FxiOS/",
    "Chrome": "Chrome/|CriOS/",
    "Safari": "Safari/",
    "Internet Explorer": "MSIE |Trident/",
}
_SYSTEMS = {
    "HarmonyOS": "Harmony",
    "Android": "Android",
    "iOS": "iPhone|iPad|iPod",
    "Windows": "Windows",
    "macOS": "Macintosh",
    "Linux": "Linux",
}
_BRANDS = {
    "Apple": "iPhone|iPad|iPod",
    "Honor": "HONOR",
    "Huawei": "HUAWEI|Harmony",
    "Xiaomi": "Xiaomi|Redmi",
    "OPPO": "OPPO",
    "vivo": "vivo",
    "Samsung": "SM-",
}


class Agent(NamedTuple):
    browser: str
    os: str
    brand: str
    is_bot: bool


@lru_cache(maxsize=20_000)
def describe(user_agent: str) -> Agent:
    """A bot's name, if it has one, is given as its browser."""
    text = user_agent[:_LONGEST]
    detector = CrawlerDetect()
    if text and detector.isCrawler(text):
        return Agent(detector.getMatches() or "", "", "", is_bot=True)
    return Agent(_first(_BROWSERS, text), _first(_SYSTEMS, text), _first(_BRANDS, text), False)


def _first(patterns: dict[str, str], text: str) -> str:
    return next((name for name, pattern in patterns.items() if re.search(pattern, text)), "")
