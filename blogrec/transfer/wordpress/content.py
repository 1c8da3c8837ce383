"""WordPress's HTML, blocks and shortcodes, as Markdown."""

import html
import re
from collections.abc import Callable

from blogrec.transfer.markup.code import Shelf
from blogrec.transfer.markup.html import to_markdown
from blogrec.transfer.report import Remark, Report

_CODE = re.compile(
    r"<(pre|code)\b(?:(?!<\1\b).)*?</\1>"
    r"|\[(?P<name>code|sourcecode|latex|bash|cpp|css|java|js|php|python|sql|xml)"
    r"(?P<rest> [^\[\]]*)?\](?P<inside>(?:(?!\[(?P=name)[ \]]).)*?)\[/(?P=name)\]"
    r"|\$latex (?P<tex>[^$]+)\$",
    re.S,
)
# Highlighting plugins take what is between these tags as typed.
_TYPED_CODE = re.compile(
    r"""(<pre\b[^<>]*(?:\slang=|class=["']lang:)[^<>]*>)(?!\s*<code\b)(.*)</pre>""", re.S
)
_CAPTION = re.compile(
    r"\[((?:wp_)?caption)\b([^\[\]]*)\]\s*((?:<a [^>]*>\s*)?<img [^>]*>(?:\s*</a>)?)"
    r"(.{0,5000}?)\[/\1\]",
    re.S,
)
_SHORTCODE = re.compile(r"(?<!\[)\[(/?)([a-zA-Z][\w-]+)((?:\s[^\[\]]*)?)\](?!\])")
_ATTRIBUTE = re.compile(r"""([\w-]+)=(?:"([^"]*)"|'([^']*)'|(\S+))""")
_GENERATED_BLOCK = re.compile(r"<!-- wp:([\w/-]+) (?:\{(?:(?!<!--).)*?\} )?/-->")
_PLAYERS = {"audio", "video", "embed", "youtube", "vimeo", "soundcloud"}

# Gives the images with these ids, or with none those attached to the post.
Gallery = Callable[[list[str]], list[str]]


def convert(source: str, report: Report, gallery: Gallery) -> str:
    shelf = Shelf()
    text = _CODE.sub(lambda code: shelf.put(_code(code)), source)
    text = _CAPTION.sub(_figure, text)
    closed = set(re.findall(r"\[/([\w-]+)\]", text))

    def shortcode(found: re.Match[str]) -> str:
        is_end, name, rest = found.groups()
        if name in _PLAYERS and (address := re.search(r"""https?://[^\s"']+""", rest)):
            return f"\n\n{address[0]}\n\n"
        if name in _PLAYERS and name in closed:
            return "\n\n"
        if name == "gallery" and (images := gallery(re.findall(r"\d+", _attribute(rest, "ids")))):
            return "".join(f'<p><img src="{html.escape(image)}"></p>' for image in images)
        # Words in brackets, like [sic], are only prose.
        if not is_end and (name in closed or "=" in rest or re.search("[_-]|^gallery$", name)):
            report.remark(Remark.SHORTCODE, name)
        return found[0]

    def generated_block(found: re.Match[str]) -> str:
        report.remark(Remark.SHORTCODE, f"wp:{found[1]}")
        return f"<p><code>[wp:{found[1]}]</code></p>"

    text = _SHORTCODE.sub(shortcode, _GENERATED_BLOCK.sub(generated_block, text))
    return to_markdown(shelf.restore(text), line_breaks="<!-- wp:" not in source)


def _attribute(text: str, *names: str) -> str:
    values = (
        found[found.lastindex or 0] for found in _ATTRIBUTE.finditer(text) if found[1] in names
    )
    return next(values, "")


def _code(found: re.Match[str]) -> str:
    if typed := _TYPED_CODE.fullmatch(found[0]):
        return f"{typed[1]}{html.escape(html.unescape(typed[2]))}</pre>"
    if not (found["name"] or found["tex"]):
        return found[0]
    code = html.escape(html.unescape(found["tex"] or found["inside"]))
    if found["tex"] or found["name"] == "latex":
        return f"<tex>{code}</tex>"
    named = _attribute(found["rest"] or "", "lang", "language")
    language = named if "code" in found["name"] else found["name"]
    return f'<pre lang="{html.escape(language)}">{code}</pre>'


def _figure(found: re.Match[str]) -> str:
    caption = found[4].strip() or _attribute(found[2], "caption")
    return f"<figure>{found[3]}<figcaption>{caption}</figcaption></figure>"
