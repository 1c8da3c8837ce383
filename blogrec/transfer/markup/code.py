"""Keeping code out of the way while the text around it is rewritten."""

import re

CODE = (
    r"^[ \t>]*(?:(?:[-*+]|\d+\.) +)?(?P<fence>`{3,}+(?=[^`\n]*$)|~{3,}+)"
    r"(?s:.*?)(?:\n[ \t>]*(?P=fence)[`~]*[ \t]*$|\Z)"
    r"|(?<![`\\])(?P<ticks>`++)[^\n]{1,2000}?(?<!`)(?P=ticks)(?!`)"
)
_CODE = re.compile(CODE, re.M)


class Shelf:
    """Swaps pieces of text for markers, and back. No imported text holds their NUL."""

    def __init__(self) -> None:
        self._pieces: list[str] = []

    def put(self, piece: str) -> str:
        self._pieces.append(piece)
        return f"\0{len(self._pieces) - 1}\0"

    def hide_code(self, text: str) -> str:
        if "`" not in text and "~~~" not in text:
            return text
        return _CODE.sub(lambda code: self.put(code[0]), text)

    def restore(self, text: str) -> str:
        return re.sub(r"\0(\d+)\0", lambda mark: self.restore(self._pieces[int(mark[1])]), text)


def _ticks(code: str, at_least: int) -> str:
    return "`" * max([at_least, *(len(run) + 1 for run in re.findall("`+", code))])


def fenced(code: str, language: str = "") -> str:
    fence, code = _ticks(code, 3), code.strip("\n").rstrip()
    return f"{fence}{language}\n{code}\n{fence}"


def inline_code(code: str) -> str:
    padding = " " if "`" in code else ""
    return _ticks(code, 1) + padding + " ".join(code.split()) + padding + _ticks(code, 1)
