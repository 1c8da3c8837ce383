"""Which of a blog's formulas are drawn, beside KaTeX: python -m benchmarks.formulas BLOG KATEX

KATEX is the folder that `npm install katex` makes. Formulas are found by a plain search, apart
from the renderer. Two drawings agree if they hold the same symbols, fractions, roots and rows.
"""

import argparse
import json
import re
import subprocess
import unicodedata
from collections import Counter
from pathlib import Path

from lxml import html

from benchmarks.rendering import texts_of
from blogrec.core.markdown import render

_CODE = re.compile(r"^[ >]*(`{3,}).*?^[ >]*\1|`[^`\n]*`|<!--.*?-->", re.S | re.M)
_FORMULA = re.compile(r"(?<!\\)(\$\$.+?\$\$|\$[^$\n]+\$)", re.S)
_KATEX = """
const katex = require(process.argv[1]);
const draw = (typed) => {
  const options = { output: "mathml", strict: false, displayMode: typed.startsWith("$$") };
  const tex = typed.replace(/^\\$+|\\$+$/g, "");
  try { return katex.renderToString(tex, options); } catch { return ""; }
};
console.log(JSON.stringify(JSON.parse(require("fs").readFileSync(0, "utf8")).map(draw)));
"""
# Code points that the two choose differently for one sign.
_ALIKE = str.maketrans("∣∥−∗⋅∼ˆ‾\u0332\u0302\u0303˜∖⟂\u20d7", "|‖-*·~^__^~~\\⊥→")


def shape(markup: str) -> Counter[str] | None:
    if not markup or (math := html.fromstring(markup).find(".//math")) is None:
        return None
    text = (
        "".join(math.xpath(".//text()[not(ancestor::annotation)]"))
        .translate(_ALIKE)
        .replace("⋯", "···")
    )
    signs = unicodedata.normalize("NFKD", text)
    shown = [c for c in signs if unicodedata.category(c)[0] not in "ZC" and c not in "\ufe00\ufe01"]
    # KaTeX breaks a line where we start a row.
    if breaks := len(math.findall(".//mspace[@linebreak='newline']")):
        shown += ["mtr"] * (breaks + 1)
    return Counter(shown + [part.tag for part in math.iter("mfrac", "msqrt", "mroot", "mtr")])


def main(blog: Path, katex: Path) -> None:
    typed = [one for text in texts_of(blog) for one in _FORMULA.findall(_CODE.sub(" ", text))]
    # KaTeX gets what Hugo would hand it, where a set is typed with doubled backslashes.
    given = [re.sub(r"\\([\\{}_*])", r"\1", one) if r"\\}" in one else one for one in typed]
    command = ["node", "-e", _KATEX, str(katex.resolve())]
    peers = json.loads(subprocess.check_output(command, input=json.dumps(given), text=True))
    counts: Counter[str] = Counter()
    for formula, peer in zip(typed, peers, strict=True):
        ours, theirs = shape(render(formula).html), shape(peer)
        counts.update({"drawn": ours is not None, "drawn by KaTeX": theirs is not None})
        if ours is None:
            print("as typed:", repr(formula[:100]))
        elif theirs is not None and ours != theirs:
            counts["drawn differently"] += 1
            print("differs:", repr(formula[:100]), dict(ours - theirs), dict(theirs - ours))
    print(f"{len(typed):,} formulas")
    for name, count in counts.items():
        print(f"{name}: {count:,} ({count / len(typed):.1%})")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("blog", type=Path)
    parser.add_argument("katex", type=Path)
    main(**vars(parser.parse_args()))
