"""A post's prose, and the passages of it that the text model reads."""

import re
from collections.abc import Callable, Iterator

import numpy as np
from lxml import etree

# Raise it when the same post would give other passages: every post is then embedded again.
VERSION = 1
# About 900 English words or 1,600 Chinese characters. At 100,000 posts, a million vectors.
MOST_PASSAGES = 10
# These are always the post's opening, and their mean is its subject.
SUBJECT_PASSAGES = 3

_BLOCKS = ["p", "div", "li", "dt", "dd", "tr", "blockquote", "summary", "caption", "figcaption"]
_BLOCKS += [f"h{level}" for level in range(1, 7)]
_GAPS = dict.fromkeys([*_BLOCKS, "pre"], "\n") | dict.fromkeys(["td", "th", "br", "math"], " ")
# Code this short inside a sentence is a name, without which the sentence makes no sense.
_LONGEST_NAME = 40
_CODE_BLOCK = re.compile(r"<pre>(?:[^<]++|<(?!/?pre))*+</pre>")
_URL = re.compile(r"(?:https?://|ftp://|www\.)[!-~]+")
# Where to cut, the best first: after a sentence, a clause, a word, or anywhere.
_CUTS = [
    re.compile(r"""\n|[。！？]+[”’」』）]*\s*|[.!?]["'”’)]*\s+"""),
    re.compile(r"[，；：、]\s*|[,;:]\s+"),
    re.compile(r"\s+"),
    re.compile(r".{16}"),
]

Span = tuple[int, int]


def text_of(title: str, summary: str, clean_html: str) -> str:
    """All that a post's vectors depend on: title, summary and prose, a paragraph a line."""
    text = _prose(clean_html)
    for lead in (summary, title):
        lead = " ".join(lead.split())
        if not text.startswith(lead.rstrip(".…")):
            text = f"{lead}\n{text}"
    return text.strip()


def _prose(clean_html: str) -> str:
    # Highlighted code is most of a technical post's markup, and need not be parsed.
    shorter = " ".join(_CODE_BLOCK.sub("<pre></pre>", clean_html).split())
    root = etree.HTML(f"<body>{shorter}</body>")
    walk, parts = etree.iterwalk(root, ("start", "end")), []
    for event, element in walk:
        parts.append(_GAPS.get(element.tag, ""))
        if event == "end":
            parts.append(element.tail or "")
        elif _is_prose(element):
            parts.append(element.text or "")
        else:
            walk.skip_subtree()
    lines = _URL.sub(" ", "".join(parts)).splitlines()
    return "\n".join(" ".join(line.split()) for line in lines if any(map(str.isalnum, line)))


def _is_prose(element: etree._Element) -> bool:
    if element.tag == "code":
        # A formula that could not be drawn is shown as code.
        code = "".join(element.itertext())
        return len(code) <= _LONGEST_NAME and "\\" not in code
    return element.tag not in ("pre", "math") and element.get("class") != "footnote-ref"


def cut(text: str, count_tokens: Callable[[str], int], room: int) -> list[Span]:
    """Where each passage of `room` tokens starts and ends. There is at least one."""
    pieces = list(_pieces(text, (0, len(text)), count_tokens, room))
    spans: list[Span] = []
    used = 0
    for (start, end), tokens in pieces:
        if spans and used + tokens <= room:
            spans[-1], used = (spans[-1][0], end), used + tokens
        else:
            spans.append((start, end))
            used = tokens
    # A few words alone are close to too many queries, so a short ending overlaps what precedes it.
    for (start, _), tokens in reversed(pieces):
        if start < spans[-1][0]:
            if used >= room // 3 or used + tokens > room:
                break
            spans[-1], used = (start, spans[-1][1]), used + tokens
    return _spread(spans) or [(0, 0)]


def _pieces(
    text: str, within: Span, count_tokens: Callable[[str], int], room: int, level: int = 0
) -> Iterator[tuple[Span, int]]:
    """The sentences with their token counts; one that is too long comes in smaller parts."""
    start, stop = within
    for end in [*(found.end() for found in _CUTS[level].finditer(text, start, stop)), stop]:
        if end > start:
            tokens = count_tokens(text[start:end])
            if tokens > room and level + 1 < len(_CUTS):
                yield from _pieces(text, (start, end), count_tokens, room, level + 1)
            else:
                yield (start, end), tokens
        start = end


def _spread(spans: list[Span]) -> list[Span]:
    """Of a long post, the opening and then passages at even steps to its end."""
    if len(spans) <= MOST_PASSAGES:
        return spans
    later = np.linspace(SUBJECT_PASSAGES, len(spans) - 1, MOST_PASSAGES - SUBJECT_PASSAGES)
    return spans[:SUBJECT_PASSAGES] + [spans[round(position)] for position in later]
