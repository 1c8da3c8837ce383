"""The spellings of an old URL that count as one."""

import hashlib
import re
import unicodedata
from urllib.parse import unquote

MAX_LENGTH = 2000
_PARTS = re.compile(r"(?:https?://[^/?#]*)?([^?#]*)([^#]*)")
_WORDPRESS_ID = re.compile(r"[?&](?:p|page_id)=([0-9]+)(?:&|$)")
_ENDING = re.compile(r"(/index)?(\.html?|\.php)?/?$")
_SIGNS = re.compile(r"[^/0-9a-z\u4e00-\u9fff]")


def normal_path(url: str) -> str:
    """Readable, with no host and no ending. WordPress's numbered addresses become `/?p=N`."""
    [(path, query)] = _PARTS.findall(url)[:1]
    if numbered := _WORDPRESS_ID.search(query):
        return f"/?p={numbered[1]}"[:MAX_LENGTH]
    path = unicodedata.normalize("NFC", unquote(path)).replace("\0", "")
    path = _ENDING.sub("", re.sub("/+", "/", f"/{path}"))
    return path.replace("%", "%25").replace("?", "%3F").replace("#", "%23")[:MAX_LENGTH] or "/"


def fingerprint(path: str) -> str:
    """Blind to case and punctuation, which each generator rewrites in its own way."""
    words = _SIGNS.sub(_kept_sign, unquote(path).casefold())
    return hashlib.blake2b(words.encode(), digest_size=16).hexdigest()


def _kept_sign(sign: re.Match[str]) -> str:
    category = unicodedata.category(sign[0])
    return sign[0] if category[0] in "LN" or category == "So" else ""
