"""A formula is drawn right or shown as typed."""

import pytest
from bs4 import BeautifulSoup

from blogrec.comments import rendering
from blogrec.core import markdown


@pytest.fixture(params=[lambda source: markdown.render(source).html, rendering.render])
def page(request):
    return lambda source: BeautifulSoup(request.param(source), "lxml")


def rows(math):
    return [row.text for row in math.select("mtr")] or [math.text]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("所以\n$$\nu\n+ v\n- w\n$$\n成立", ["u+v−w"]),
        ("so $$\nu\n=\nv\n> w\n$$ holds", ["u=v>w"]),
        ("- item\n  $$\n  u\n  + v\n  $$", ["u+v"]),
        ("> $$\n> u\n> - v\n> $$", ["u−v"]),
        ("$$\n\\alpha\n\n+ v\n$$", ["α+v"]),
        ("```math\nu+v\n```", ["u+v"]),
        (r"$$u=1 \\[4pt] v=2$$", ["u=1", "v=2"]),
        (r"$u \not= v \not\in w$", ["u≠v∉w"]),
        (r"$$\begin{eqnarray*} u &<& v \\ w &>& 0 \end{eqnarray*}$$", ["u<v", "w>0"]),
        (r"$$\begin{split} u &= v \\ &= w \end{split}$$", ["u=v", "=w"]),
        (r"$$u=v \label{first}$$", ["u=v"]),
        (r"$$u=v \tag{7}$$", ["u=v(7)"]),
        (r"$\sum_{\substack{i<n \\ j<m}} 1$", ["i<n", "j<m"]),
        (r"$\text{当$n$很大}$", ["当n很大"]),
        (r"$\\{1, 2\\}$", ["{1,2}"]),
        ("the $n$th, for $5", ["n"]),
        ("设 $ a_1 + b $ 为和", ["a1+b"]),
        ("得了 $60\u200b$ 分", ["60"]),
    ],
)
def test_drawn(page, source, expected):
    (math,) = page(source).select("math")
    assert rows(math) == expected


def test_cancel_strikes(page):
    assert page(r"$\cancel{u}v$").select_one("menclose[notation=updiagonalstrike]").text == "u"


def test_equations_count_on_and_can_be_referred_to(page):
    equation = r"$$\begin{equation} u \label{%s} \end{equation}$$"
    shown = page(f"{equation % 'a'}\n\n{equation % 'b'}\n\nby $\\eqref{{b}}$")
    assert [math.text for math in shown.select("math")] == ["u(1)", "u(2)", "(2)"]
    assert not shown.select("[id]")


@pytest.mark.parametrize(
    "source",
    [
        r"$\nosuch{u} * v * w$",
        r"$\frac{u \\ v}{w}$",
        r"$u = 50% + v$",
        r"$\eqref{nowhere}$",
        r"$$\newcommand{\u}{v} \u$$",
        r"$\hspace{-900em} u$",
        "$" + r"\sqrt{" * 200 + "u" + "}" * 200 + "$",
    ],
    ids=lambda source: source[:20],
)
def test_shown_as_typed(page, source):
    assert page(source).code.text == source


def test_a_stray_mark_swallows_no_list(page):
    assert len(page("- echo $$\n- kill $$\n\n$$\n\n- a\n\n$$").select("li")) == 3
