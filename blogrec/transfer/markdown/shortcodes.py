"""Hugo's shortcodes and the tags of Hexo and Jekyll, as plain Markdown."""

import html
import re
import textwrap
from collections.abc import Callable
from dataclasses import dataclass

from blogrec.transfer.markup import links
from blogrec.transfer.markup.code import CODE, Shelf, fenced, inline_code
from blogrec.transfer.report import Remark, Report

_OPEN, _CLOSE = r"(?:\{\{[<%]|\{%-?)", r"(?:[>%]\}\}|-?%\})"
_ARGUMENTS = r"(?:[^{}]|\{[^{}]*\}){0,2000}?"
_TAG = re.compile(
    rf"{_OPEN}\s*(?P<end>/\s*|end)?(?P<name>\w[\w./-]*)(?P<rest>{_ARGUMENTS}){_CLOSE}"
)
_VERBATIM = re.compile(
    rf"{_OPEN}\s*(?P<name>raw|comment|highlight|codeblock|code|mermaid|math|katex|mathjax)\b(?P<rest>{_ARGUMENTS}){_CLOSE}"
    rf"(?P<inside>(?s:(?!{_OPEN}\s*(?P=name)\b).)*?){_OPEN}\s*(?:/\s*|end)(?P=name)\s*{_CLOSE}"
    rf"|{CODE}",
    re.M,
)
_ARGUMENT = re.compile(r"""(?:([\w-]+)=)?(?:"((?:[^"\\]|\\.)*)"|'([^']*)'|`([^`]*)`|(\S+))""")
_RAW_TAG = re.compile(r"\{%-? *(end)?raw *-?%\}\n?")
_MARGIN = re.compile(r"[ \t>]*(?:(?:[-*+]|\d+\.) +)?")
_QUOTATIONS = ("blockquote", "quote", "pullquote")
_SITE_URL = re.compile(r"\{\{\s*site\.(?:base)?url\s*\}\}")
_FILTERED_URL = re.compile(r"""\{\{\s*["']([^"'{}]*)["']\s*\|[^{}]{0,80}url\s*\}\}""")
_EMBEDS = {
    "youtube": "https://www.youtube.com/watch?v={}",
    "vimeo": "https://vimeo.com/{}",
    "bilibili": "https://www.bilibili.com/video/{}",
    "instagram": "https://www.instagram.com/p/{}",
    "gist": "https://gist.github.com/{}",
    **dict.fromkeys(["tweet", "twitter", "x"], "https://x.com/i/status/{}"),
}

# Gives the address of the post that a path or a file name refers to.
FindPost = Callable[[str], str]


@dataclass
class _Arguments:
    plain: list[str]
    quoted: list[str]
    named: dict[str, str]

    @classmethod
    def of(cls, text: str) -> "_Arguments":
        arguments = cls([], [], {})
        for found in _ARGUMENT.finditer(text.strip().removesuffix(" /")):
            value = found[found.lastindex or 0].replace('\\"', '"')
            if found[1]:
                arguments.named[found[1]] = value
            else:
                arguments.plain.append(value)
                arguments.quoted += [] if found[5] else [value]
        return arguments


def expand(text: str, report: Report, find_post: FindPost) -> str:
    if "{%" not in text and not re.search(r"""\{\{(?:[<%]|\s*(?:site\.|["']))""", text):
        return text
    shelf = Shelf()
    text = _VERBATIM.sub(lambda found: shelf.put(_verbatim(found)), text)
    text = _FILTERED_URL.sub(r"\1", _SITE_URL.sub("", text))
    tags = list(_TAG.finditer(text))
    blocks, tags_at = _blocks(tags), {tag.start(): tag for tag in tags}

    def replace(tag: re.Match[str]) -> str:
        name, arguments = tag["name"], _Arguments.of(shelf.restore(tag["rest"]))
        if name in _QUOTATIONS and tag.start() in blocks:
            return _quotation_mark(tag, tags_at[blocks[tag.start()]])
        if tag["end"]:
            return _block_line(tag, "</details>") if tag.start() in blocks else inline_code(tag[0])
        if (known := _known(name, arguments, find_post)) is not None:
            return known
        if name != "details":
            report.remark(Remark.SHORTCODE, name)
        if tag.start() not in blocks:
            return inline_code(shelf.restore(tag[0]))
        label = html.escape(_label(name, arguments))
        return _block_line(tag, f"<details open><summary>{label}</summary>")

    text = shelf.restore(_TAG.sub(replace, text))
    # Hugo's way to show a shortcode instead of running it.
    return re.sub(r"(\{\{[<%])/\*(.{0,2000}?)\*/([>%]\}\})", r"\1\2\3", text)


def _verbatim(found: re.Match[str]) -> str:
    if not found["name"]:
        return _RAW_TAG.sub("", found[0])
    if found["name"] in ("raw", "comment"):
        return found["inside"] if found["name"] == "raw" else ""
    inside = _RAW_TAG.sub("", found["inside"])
    if found["name"] in ("math", "katex", "mathjax"):
        formula = inside.strip().strip("$").strip()
        return _set_apart(found, f"$$\n{formula}\n$$") if "\n" in inside else f"${formula}$"
    if found["name"] == "mermaid":
        # Some themes take the diagram's first line as the tag's arguments.
        first = "" if "=" in found["rest"] else found["rest"].strip()
        return _set_apart(found, fenced(first + textwrap.dedent(inside), "mermaid"))
    pattern = r"""^\s*["']?([\w+#-]+)""" if found["name"] == "highlight" else r"lang\w*[:=]\W?(\w+)"
    language = re.search(pattern, found["rest"])
    margin = _margin(found)
    lines = [line.removeprefix(margin) for line in inside.split("\n")]
    return _set_apart(found, fenced("\n".join(lines), language[1] if language else ""))


def _set_apart(tag: re.Match[str], block: str) -> str:
    """On lines of its own, inside whatever list or quotation the tag was in."""
    margin = _margin(tag)
    start = f"\n{margin}" if _text_before(tag).strip(" \t>") else ""
    is_last = re.compile(r"[ \t]*(\n|\Z)").match(tag.string, tag.end())
    return start + block.replace("\n", f"\n{margin}") + ("" if is_last else f"\n{margin}")


def _margin(tag: re.Match[str]) -> str:
    opening = _MARGIN.match(_text_before(tag))
    return re.sub(r"[^\t>]", " ", opening[0]) if opening else ""


def _blocks(tags: list[re.Match[str]]) -> dict[int, int]:
    """The positions of the tags that pair up around lines of their own, each with its opening's."""
    waiting: dict[str, list[re.Match[str]]] = {}
    blocks: dict[int, int] = {}
    for tag in tags:
        openings = waiting.setdefault(tag["name"], [])
        if not tag["end"]:
            openings.append(tag)
        elif openings and not _text_before(opening := openings.pop()).strip(" \t>"):
            blocks |= dict.fromkeys([opening.start(), tag.start()], opening.start())
    return blocks


def _text_before(tag: re.Match[str]) -> str:
    return tag.string[tag.string.rfind("\n", 0, tag.start()) + 1 : tag.start()]


def _block_line(tag: re.Match[str], markup: str) -> str:
    """Set apart by empty lines, inside whatever list or quotation the tag was in."""
    margin = _margin(tag)
    return f"\n{margin}{markup}\n{margin}\n{margin}"


def _quotation_mark(tag: re.Match[str], opening: re.Match[str]) -> str:
    if not tag["end"]:
        return _block_line(tag, "<blockquote>")
    arguments = _Arguments.of(opening["rest"])
    # A pull quote's arguments are class names.
    words = [] if tag["name"] == "pullquote" else arguments.plain
    words += [arguments.named[key] for key in ("author", "source") if key in arguments.named]
    place = next((n for n, word in enumerate(words) if "://" in word), len(words))
    credit = html.escape(" ".join(words[:place]))
    if words[place:]:
        title = html.escape(" ".join(words[place + 1 :]) or words[place])
        credit += f' <a href="{html.escape(words[place])}">{title}</a>'
    return _block_line(tag, f"<p>— {credit}</p></blockquote>" if credit else "</blockquote>")


def _label(name: str, arguments: _Arguments) -> str:
    title = arguments.named.get("title") or arguments.named.get("summary")
    words = [word for word in arguments.plain if word not in ("true", "false")]
    named = [f"{key}={value}" for key, value in arguments.named.items()]
    return " ".join((title or " ".join(arguments.quoted or words + named) or name).split())


def _known(name: str, arguments: _Arguments, find_post: FindPost) -> str | None:
    plain, named = arguments.plain, arguments.named
    first, rest = next(iter(plain), ""), " ".join(plain[1:])
    if name in ("figure", "img", "image") and "src" in named:
        caption = named.get("caption") or named.get("title", "")
        picture = links.image(named.get("alt", caption), named["src"])
        if not caption:
            return picture
        return (
            f"<figure>\n\n{picture}\n\n<figcaption>{html.escape(caption)}</figcaption></figure>\n"
        )
    if name in ("img", "asset_img"):
        # Class names may come before the address, and sizes after it.
        place = next((n for n, word in enumerate(plain) if re.search(r"\.\w|/", word)), None)
        if place is not None:
            words = (word for word in plain[place + 1 :] if not word.isdigit())
            return links.image(" ".join(words), plain[place])
    if name in _EMBEDS and (target := named.get("id") or first):
        target = "/".join(plain[:2]) if name == "gist" else target
        target = plain[-1] if plain and "status" in _EMBEDS[name] else target
        return links.bare_link(target if "://" in target else _EMBEDS[name].format(target))
    if name == "iframe" and (target := named.get("src") or named.get("url") or first):
        return links.bare_link(target)
    if name in ("ref", "relref", "post_url", "post_path") and (first or "path" in named):
        return find_post(first or named["path"])
    if name == "post_link" and first:
        return links.link(rest or first, find_post(first))
    if name == "asset_link" and first:
        return links.link(rest or first, first)
    if (
        name == "link"
        and len(plain) == 1
        and "://" not in first
        and first.endswith((".md", ".markdown"))
    ):
        return find_post(first)
    if name in ("asset_path", "link") and len(plain) == 1:
        return links.destination(first)
    if name == "link" and (address := next((word for word in plain if "://" in word), None)):
        return links.link(" ".join(plain[: plain.index(address)]), address)
    return None
