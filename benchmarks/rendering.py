"""Rendering's speed and fidelity: python -m benchmarks.rendering [BLOG [--peer CHECKOUT]]

With a blog: the words that its posts lose, and the time beside another checkout's renderer.
Without: how the time of hostile texts grows with ten times their length.
"""

import argparse
import html
import json
import re
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from django.conf import settings

from benchmarks.measure import ROOT, report
from blogrec.core.markdown import TooLarge, render

_TIMER = """
import json, sys, time
from blogrec.core.markdown import render
texts, started = json.load(sys.stdin), time.process_time()
for text in texts:
    render(text)
print(time.process_time() - started)
"""
_WORD = re.compile(r"[A-Za-z]+|[\u3400-\u9fff]")
# Markup whose words are not meant to be read, and formulas, which benchmarks.formulas checks.
_NOT_SHOWN = re.compile(
    r"<!--.*?-->|\$\$.+?\$\$|\$[^$\n]+\$|```+[^`\n]*$|&\w+;|\]\([^\n]*?\)|\]\[[^]]*\]|\[\^\w+\]"
    r"|^\[[^]]+\]:\s+\S+$|\[[xX]\]|\[![A-Z]+\]"
    r"|</?(?:a|b|i|u|p|br|hr|h\d|em|del|div|font|img|span|center|strong|su[bp]|details|summary"
    r"|code|kbd|small|big|table|t[rdh]|tbody|thead|[uo]l|li|blockquote|s|dl|ins|fig\w+)\b[^<>]*>",
    re.S | re.M,
)
REPEATED = [
    *["<div>\n", "<div a=1>\n", "<b>", "<b>a</b>", "<p a=1>", "</div>", "<a b='", "<!--", "<li>"],
    *["[", "[a](", "![", "[^", "[a]: b\n", "[a]\n", "*a ", "**a_", "`a``", "> ", "> a\nb\n", "- "],
    *["$", "$a ", "$a$ ", "$$\n", "$$a\n\n", "$\\text{", "a\n", "a|b\n", "# a\n", "[a](#b)"],
    *["http://a.b)", "http://a.b/(", "www.a", "a@", "a.", "<script>\n", "> [!NOTE]\n\n", "中\n"],
]
HOSTILE: dict[str, Callable[[int], str]] = {
    **{repr(unit): lambda n, unit=unit: unit * (n // len(unit)) for unit in REPEATED},
    "closed divs": lambda n: "<div>\n" * (n // 13) + "</div>\n" * (n // 13),
    "one long link": lambda n: f"[a]: /{'x' * (n // 2)}\n\n" + "[a] " * (n // 8),
    "a link around blocks": lambda n: (
        f"<p><a href={'x' * (n // 2)}>{'<p>a</p>' * (n // 16)}</a></p>"
    ),
    "short rows": lambda n: (
        ("a|" * 200 + "\n" + "-|" * 200 + "\n" + "a\n" * 300 + "\n") * (n // 1400)
    ),
    "outside cells": lambda n: f"<table>{'x<br>' * (n // 5)}</table>",
    "not C": lambda n: ("```c\n" + "a " * 20_000 + "\n```\n") * (n // 40_000),
}


def texts_of(blog: Path) -> list[str]:
    front_matter = re.compile(r"\A(\+\+\+|---).*?\n\1", re.S)
    return [front_matter.sub("", path.read_text()) for path in sorted(blog.rglob("*.md"))]


def check_words(texts: list[str]) -> None:
    total = lost = 0
    for text in texts:
        typed = Counter(_WORD.findall(_NOT_SHOWN.sub(" ", text)))
        page = re.sub(r'<img [^>]*?alt="([^"]*)"[^>]*>', r" \1 ", render(text).html)
        shown = Counter(_WORD.findall(html.unescape(re.sub("<[^>]*>", " ", page))))
        # Highlighting may split a word, and joining lines may join two.
        letters = html.unescape(re.sub("<[^>]*>", "", page))
        missing = {
            word: n for word, n in (typed - shown).items() if letters.count(word) < typed[word]
        }
        if missing:
            print(f"lost from {text.strip()[:30]!r}: {missing}")
        total, lost = total + typed.total(), lost + sum(missing.values())
    print(f"{len(texts)} posts, {total:,} words and Chinese characters, {lost} lost")


def compare_time(texts: list[str], peer: Path) -> None:
    def seconds(checkout: Path) -> float:
        command = [sys.executable, "-B", "-c", _TIMER]
        return float(
            subprocess.check_output(command, input=json.dumps(texts).encode(), cwd=checkout)
        )

    ours, theirs = zip(*((seconds(ROOT), seconds(peer)) for _ in range(5)), strict=True)
    report("CPU seconds", min(ours), min(theirs), 1)


def check_growth() -> None:
    def seconds(text: str) -> float:
        started = time.process_time()
        with suppress(TooLarge):
            render(text)
        return time.process_time() - started

    settings.configure(USE_I18N=False)
    for name, text in HOSTILE.items():
        report(name, seconds(text(500_000)), seconds(text(50_000)), 20)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("blog", type=Path, nargs="?")
    parser.add_argument("--peer", type=Path, help="a checkout, whose libraries must be installed")
    given = parser.parse_args()
    if given.blog:
        check_words(texts_of(given.blog))
    if given.peer:
        compare_time(texts_of(given.blog), given.peer)
    if not given.blog:
        check_growth()
