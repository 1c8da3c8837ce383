"""Text from a renderer that shows every new line."""

import re
from functools import cache

from markdown_it import MarkdownIt

# Two lines in a row, the second of which does not plainly start a block.
_RUNS_ON = re.compile(r"[^\n]\n(?!\n|[-*+] \S|#{1,6} |\Z)")
_PLAIN_FENCE = re.compile(r"^```[^`\n]*\n(?:(?!```).*\n)*+```$", re.M)
_NEEDS_NONE = re.compile(r"(  |\\|^[> ]*\[!\w+\].*)$")


@cache
def _blocks() -> MarkdownIt:
    return MarkdownIt().enable("table").disable(["inline", "text_join"])


def with_hard_breaks(text: str) -> str:
    # Parsing costs a third of rendering, and many texts have lines in a row only in their code.
    if not _RUNS_ON.search(_PLAIN_FENCE.sub("code", text) if _is_plainly_fenced(text) else text):
        return text
    lines = text.split("\n")
    for token in _blocks().parse(text.replace("\r", " ")):
        if token.type == "paragraph_open" and token.map:
            in_formula = False
            for number in range(token.map[0], token.map[1] - 1):
                line = lines[number]
                in_formula ^= line.count("$$") % 2 == 1
                touches_formula = line.endswith("$$") or lines[number + 1].lstrip().startswith("$$")
                if not (in_formula or touches_formula or _NEEDS_NONE.search(line)):
                    lines[number] = line.rstrip(" ") + "  "
    return "\n".join(lines)


def _is_plainly_fenced(text: str) -> bool:
    """Whether its fences can be paired by their order alone."""
    return "~~~" not in text and text.count("```") == 2 * len(_PLAIN_FENCE.findall(text))
