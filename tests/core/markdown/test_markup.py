import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from blogrec.core.markdown import render


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("**注意：**这里", "<strong>注意：</strong>这里"),
        ("这是**“重点”**内容", "这是<strong>“重点”</strong>内容"),
        (
            "**一**和**（二）**及*三。*完",
            "<strong>一</strong>和<strong>（二）</strong>及<em>三。</em>完",
        ),
        ("**提示：**Git", "<strong>提示：</strong>Git"),
        ("~~不对。~~对", "<s>不对。</s>对"),
        ("变量_名字_不变", "变量_名字_不变"),
        ("**Note:**here", "**Note:**here"),
        ("第一行\n第二行", "第一行第二行"),
        ("**第一行**\n第二行，\nGit", "<strong>第一行</strong>第二行，Git"),
        ("他说\n“好”", "他说“好”"),
        ("one\ntwo\n三", "one\ntwo\n三"),
        ("$5 or $10", "$5 or $10"),
        ("$x^$", "<code>$x^$</code>"),
        (r"$\def\a{\a\a}\a$", r"<code>$\def\a{\a\a}\a$</code>"),
    ],
)
def test_inline_text(source, expected):
    assert render(source).html == f"<p>{expected}</p>\n"


def test_formulas_become_mathml():
    inline = render("质量$a_1 < b_2$守恒")
    assert "<msub><mi>a</mi><mn>1</mn></msub><mo>&lt;</mo>" in inline.html
    assert inline.excerpt == "质量a1<b2守恒"
    for source in ("$$\n\\frac{a}{b}\n$$", "so\n$$\n\\frac{a}{b}\n$$\nholds"):
        assert re.search('<math display="block">.*<mfrac>', render(source).html)
    assert render(r"$$\begin{aligned}a&=1\\b&=2\end{aligned}$$").html.count("<mtr>") == 2


def test_footnotes_link_both_ways_and_stay_out_of_the_excerpt():
    rendered = render("Claim[^why].\n\n[^why]: Reason.")
    assert sorted(re.findall(r'id="(\w+)"', rendered.html)) == ["fn1", "fnref1"]
    assert sorted(re.findall(r'href="#(\w+)"', rendered.html)) == ["fn1", "fnref1"]
    assert rendered.excerpt == "Claim."


def test_tasks_are_boxes_that_readers_cannot_change():
    done, open_ = re.findall("<input[^>]*>", render("- [x] a\n- [ ] b\n\n<input name=q>").html)
    assert "checked" in done
    assert open_ == '<input disabled type="checkbox">'


PIECES = ["$", "$$", "\\text{", "}", "\\href{javascript:x}{", "<script>", "<math>", "<mtext>", "中"]
PIECES += [
    "<img src=x onerror=x>",
    "<style>",
    "**",
    "\n",
    "[^a]",
    "[^a]: ",
    "- [ ] ",
    "<a id=main>",
]


@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_no_mixture_lets_markup_through(source):
    unsafe = r'<script|<style|<[^>]*( onerror=|javascript:| id="main)'
    assert not re.search(unsafe, render(source).html)
