"""Names for where posts come from. With its name there, a source identifies a post."""

import re
from pathlib import Path

from django.utils.crypto import salted_hmac

LENGTH = 255
# Files that give each post an id, but don't say whose ids they are.
JSON_LINES, UNNAMED_EXPORT = "ids", "export"
# What new sites' configurations hold, and so many blogs share.
_NO_ADDRESS = re.compile(r"(example\.(org|com)|yoursite\.com|localhost|127\.0\.0\.1)?(:\d+)?(/|$)")


def of_blog(url: str, place: Path) -> str:
    """By its address or, for want of one, by where its files are."""
    address = re.sub(r"^(https?:)?//(www\.)?", "", url.strip().lower()).rstrip("/")
    if _NO_ADDRESS.match(address):
        return "path:" + ascii(str(place.resolve()))[1:-1][5 - LENGTH :]
    return f"url:{address}"[:LENGTH]


def of_site(site_id: str) -> str:
    return f"site:{site_id}"[:LENGTH] if site_id else UNNAMED_EXPORT


def named(name: str) -> str:
    return f"name:{name}"[:LENGTH]


def own_id() -> str:
    """What this site calls itself in its exports."""
    return salted_hmac("blogrec.transfer.site", "", algorithm="sha256").hexdigest()[:20]


def is_certain(source: str) -> bool:
    """Whether another blog can't have the same source, nor this one another."""
    return source.startswith(("url:", "site:", "name:"))
