"""TeX to MathML, which browsers draw with no script. What can't be drawn right is not drawn."""

import re
from functools import cache

import nh3
from math_core import LatexError, LatexToMathML

MAX_LENGTH = 10_000
TAGS = {
    *["math", "menclose", "mfrac", "mi", "mmultiscripts", "mn", "mo", "mover", "mpadded"],
    *["mphantom", "mprescripts", "mroot", "mrow", "mspace", "msqrt", "mstyle", "msub", "msubsup"],
    *["msup", "mtable", "mtd", "mtext", "mtr", "munder", "munderover"],
}
# What writers may type: no offsets with which a formula could cover the page around it.
ATTRIBUTES = {
    *["accent", "accentunder", "columnalign", "display", "displaystyle", "fence", "form"],
    *["largeop", "linethickness", "mathcolor", "mathvariant", "maxsize", "minsize"],
    *["movablelimits", "notation", "separator", "stretchy", "width"],
}
_DRAWN_ATTRIBUTES = {
    *["class", "columnspan", "depth", "height", "lspace", "rspace", "scriptlevel", "style"],
    *["symmetric", "voffset"],
}
# Macros can expand without bound, and a percent sign would hide the rest of its line.
_UNSAFE = re.compile(
    r"\\(?:(?:re|provide|new|renew)command|[gex]?def|let|DeclareMathOperator)(?![a-zA-Z])"
    r"|(?<!\\)(?:\\\\)*+%"
)
_LENGTH = re.compile(r'(?:="|: ?)(-?[0-9.]+)(em|rem|ex|pt|px|mm|cm|in)\b')
_EMS = {"em": 1, "rem": 1, "ex": 0.5, "pt": 0.1, "px": 0.07, "mm": 0.3, "cm": 3, "in": 7}
# Chromium draws the combining arrow of `\vec` to the left of its letter.
_VECTOR_ARROW = (
    '<mo stretchy="false">\u20d7</mo>',
    '<mo stretchy="false" style="font-size:70%">→</mo>',
)
_MAX_EMS = 30
_MAX_DEPTH = 100
_TAG = re.compile(r"<(/?)[^>]*?(/?)>")
_STRUCTURE = re.compile(r"\\(begin|end)(?![a-zA-Z])|\\(\\|tag\b)")
_GROUP = r"\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+)\}"
# Common TeX that the converter lacks or misreads, in words that it knows.
_REWORDINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"\\\\\*?\[\s*-?[0-9.]+\s*[a-z]{2}\s*\]|\\(?:newline|cr)(?![a-zA-Z])", r"\\\\ "),
        (r"\\(begin|end)\{split\}", r"\\\1{aligned}"),
        (r"\\begin\{eqnarray\*?\}", r"\\begin{darray}{rcl}"),
        (r"\\end\{eqnarray\*?\}", r"\\end{darray}"),
        (rf"\\substack\s*{_GROUP}", r"{\\begin{subarray}{c}\1\\end{subarray}}"),
        (r"\\left\s*<", r"\\left\\langle "),
        (r"\\right\s*>", r"\\right\\rangle "),
        (r"\\mbox(?![a-zA-Z])", r"\\text"),
        (r"\\((?:La|Ka)?TeX)(?![a-zA-Z])", r"\\text{\1}"),
    ]
]
# Where Markdown runs before MathJax, a set is typed `\\{a\\}`, which makes no sense as TeX.
_ESCAPED_TWICE = re.compile(r"\\\\\{(?:(?!\\\\\{).)*?\\\\\}", re.S)
_MARKDOWN_ESCAPE = re.compile(r"\\([\\{}_*])")
_TEXT = re.compile(rf"\\text\s*{_GROUP}")
_LABEL = re.compile(r"\\label\s*\{[^{}]*\}|\\(?:nonumber|notag)(?![a-zA-Z])")
_NUMBERED = re.compile(r"\\begin\{(?:equation|align|gather|multline)")


class Converter:
    """For one text, whose numbered equations count on and can be referred to."""

    def __init__(self) -> None:
        self._converter = LatexToMathML(fancy_error=False, allow_unreliable_rendering=True)

    def convert(self, tex: str, *, is_display: bool) -> str | None:
        if len(tex) > MAX_LENGTH or _UNSAFE.search(tex):
            return None
        try:
            markup = self._converter.convert_with_global_state(
                _reworded(tex.replace("\u200b", "").strip()), displaystyle=is_display
            )
        except LatexError:
            return None
        if "(??)" in markup or not _fits(markup):
            return None
        return _cleaner().clean(markup.replace(*_VECTOR_ARROW))


def _reworded(tex: str) -> str:
    if "\\" not in tex:
        return tex
    if _ESCAPED_TWICE.search(tex):
        tex = _MARKDOWN_ESCAPE.sub(r"\1", tex)
    for pattern, replacement in _REWORDINGS:
        tex = pattern.sub(replacement, tex)
    tex = _TEXT.sub(_plain_text, tex)
    if not _NUMBERED.search(tex):
        tex = _LABEL.sub("", tex)
    depth, outside = 0, set()
    for edge, command in _STRUCTURE.findall(tex):
        depth += {"begin": 1, "end": -1, "": 0}[edge]
        if not depth:
            outside.add(command)
    # Outside an environment, the converter ignores a line break and refuses a tag.
    name = "gather*" if "tag" in outside else "gathered" if "\\" in outside else ""
    return rf"\begin{{{name}}}{tex}\end{{{name}}}" if name else tex


def _plain_text(text: re.Match[str]) -> str:
    """Formulas are moved out of a `\\text`, and an underscore in it is just that."""
    parts = re.split(r"(?<!\\)\$", text[1])
    if len(parts) % 2 == 0:
        return text[0]
    parts[::2] = [re.sub(r"(?<!\\)_", r"\\_", part) for part in parts[::2]]
    if len(parts) == 1:
        return rf"\text{{{parts[0]}}}"
    pieces = (f"{{{part}}}" if n % 2 else rf"\text{{{part}}}" for n, part in enumerate(parts))
    return f"{{{''.join(pieces)}}}"


def _fits(markup: str) -> bool:
    """Whether it neither covers the page around it nor nests deeper than browsers follow."""
    if any(abs(float(n)) * _EMS[unit] > _MAX_EMS for n, unit in _LENGTH.findall(markup)):
        return False
    depth = 0
    for is_end, is_empty in _TAG.findall(markup) if markup.count("<") > _MAX_DEPTH else []:
        if (depth := depth + (-1 if is_end else not is_empty)) > _MAX_DEPTH:
            return False
    return True


@cache
def _cleaner() -> nh3.Cleaner:
    tags = TAGS | {"b", "i", "em", "s", "u", "code", "span"}
    return nh3.Cleaner(tags=tags, attributes=dict.fromkeys(tags, ATTRIBUTES | _DRAWN_ATTRIBUTES))
