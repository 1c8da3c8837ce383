"""Writing Markdown links, and changing the addresses in a text."""

import html
import re
from collections.abc import Callable
from urllib.parse import SplitResult, urlsplit

from blogrec.transfer.markup.code import Shelf

# Each starts with a fixed character, which lets the search skip through long texts.
_ADDRESSES = [
    re.compile(r"""(\]\( *)(<[^>\n]+>|(?:[^\s()]|\([^\s()]*\)| (?![ "')])){1,2000}+)"""),
    re.compile(r"(\[(?<![^\n]\[)[^\]\n^][^\]\n]{0,200}\]: *)(<[^>\n]+>|\S+)"),
    re.compile(
        r"""(<(?:img|a)\s[^<>]*?(?<![\w-])(?:src|href)=["']?)((?<=["'])[^"'<>]+|[^\s"'<>]+)"""
    ),
]
_EMBED = re.compile(
    r"<(iframe|video|audio|embed)\b((?:[^<>]*>\s*<source\b)?[^<>]*)>(?:.{0,2000}?</\1>)?", re.S
)


def split_url(address: str) -> SplitResult:
    try:
        return urlsplit(address)
    except ValueError:
        return SplitResult("invalid", "", "", "", "")


def destination(address: str) -> str:
    return re.sub(r"[\s()<>\\]", lambda sign: _percent_encoded(sign[0]), address.strip())


def _percent_encoded(sign: str) -> str:
    return "".join(f"%{byte:02X}" for byte in sign.encode())


def link(text: str, address: str) -> str:
    words = re.sub(r"[\[\]\\]", r"\\\g<0>", " ".join(text.split()))
    return f"[{words}]({destination(address)})"


def image(description: str, address: str) -> str:
    return "!" + link(description, address)


def bare_link(address: str) -> str:
    address = f"https:{address}" if address.startswith("//") else address
    return f"<{destination(address)}>" if split_url(address).netloc else link(address, address)


def change_addresses(text: str, change: Callable[[str], str | None]) -> str:
    """Offer `change` the address of each link and image outside code; None leaves it as it is."""

    def replace(found: re.Match[str]) -> str:
        new = None if "\0" in found[2] else change(found[2].strip("<>"))
        return found[0] if new is None else found[1] + new

    if not any(pattern.search(text) for pattern in _ADDRESSES):
        return text
    shelf = Shelf()
    text = shelf.hide_code(text)
    for pattern in _ADDRESSES:
        text = pattern.sub(replace, text)
    return shelf.restore(text)


def embeds_as_links(text: str) -> str:
    """The sanitizer drops players and frames, so a link to what they showed takes their place."""

    def replace(embed: re.Match[str]) -> str:
        if not (source := re.search(r"""\bsrc=["']?([^\s"'>]+)""", embed[2])):
            return embed[0]
        address = html.escape(html.unescape(re.sub("^//", "https://", source[1])))
        return f'<a href="{address}">{address}</a>'

    return _EMBED.sub(replace, text)
