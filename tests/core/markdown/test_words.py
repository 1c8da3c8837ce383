"""Whatever is not supported markup shows as typed, in posts and in comments."""

import random
from urllib.parse import unquote

import pytest
from bs4 import BeautifulSoup

from blogrec.comments import rendering
from blogrec.core import markdown
from blogrec.transfer.markup.html import to_markdown


def post_page(source):
    return BeautifulSoup(markdown.render(source).html, "lxml")


def comment_page(source):
    return BeautifulSoup(rendering.render(source), "lxml")


@pytest.fixture(params=[post_page, comment_page])
def page(request):
    return request.param


def letters(text):
    return "".join(text.split())


PROSE = [
    *["缓存失效", "然后重试", "结果如下：", "the server", "keeps", "a map", "v42", "（见下文）"],
    *["map<int, string>", "Set<T>", "Box<dyn Error>", "<branch>", "<your name>", "<文件名>"],
    *["i<n and n>0", "a<b or b>c", "x<p and q>y", "<std::mutex>", "<stdio.h>", "<3", "->", "<="],
    *["<script>", "<style>", "<textarea>", "<title>", "<iframe>", "<svg>", "<template>", "<math>"],
    *["<div>", "<b>", "<a>", "<table>", "<pre>", "<code>", "<img>", "<input>", "<summary>", "<p>"],
    *[
        "<tr>",
        "<li>",
        "<ul>",
        "</span>",
        "</body>",
        "<?php echo 1; ?>",
        "<!DOCTYPE html>",
        "<![CDATA[x]]>",
        "<!-- open",
    ],
    *["a[i]", "[草稿]", "f(x)", "{key}", "[^9]", "AT&T", "R&D", "50%", "snake_case_name"],
    *["https://example.com/a_b_c?x=1&y=2", "http://example.com/%E4%B8%AD", "www.example.com"],
    *["main.go", "notes.md", "run.sh", "__init__.py", "VB.NET", "C:\\Users\\me", "me@example.com"],
    *["$5", "$19.99", "US$30", "$HOME", "$HOME/$USER", "$PATH:$GOBIN", "${a}${b}", "$a和$b"],
]
GAPS = [" ", " ", "，", "。", "、", ", ", ". ", "\n", "\n\n"]


@pytest.mark.parametrize("seed", range(4))
def test_mixed_prose_keeps_every_character(page, seed):
    dice = random.Random(seed)
    for _ in range(150):
        pieces = dice.choices(PROSE, k=dice.randint(1, 14))
        source = "".join(piece + dice.choice(GAPS) for piece in pieces)
        assert letters(page(source).text) == letters(source), source


@pytest.mark.parametrize(
    "source",
    [
        "<style>\np > a { color: red; /* *a* */ }\n</style>",
        "<div> 是块级元素",
        "[注意]: 先备份",
        "[^a]: 没有人引用",
        "[打开](obsidian://open)",
        "echo $$ then kill $$ too",
        "从5$涨到10$，或者$5，而不是$。",
        "Outer$Inner$1 and df$a$b",
        "$5 and 6$",
        "<math>x + y</math>",
    ],
)
def test_shown_as_typed(page, source):
    assert page(source).text.strip() == source
    assert not page(source).select("math, a")


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("a|b\n-|-\n1|x|y|z", "a b 1 x|y|z"),
        ("```sh 安装脚本\nls\n```", "安装脚本 ls"),
        ("```sh {linenos=true}\nls\n```", "ls"),
        ("one<!-- hidden --> two", "one two"),
        ("<pre>\nvector<int> v &copy=1;\n</pre>", "vector<int> v &copy=1;"),
        ("<ul><li>one<li>two</ul>", "onetwo"),
        ("<table>\n<tr><td>a <td>b\n\n<tr><td>c\n</table>", "a b c"),
        ("[a][]\n\n[a]: page.html\n[unused]: https://example.com/", "a"),
    ],
)
def test_markup_goes_and_words_stay(page, source, words):
    assert page(source).text.split() == words.split()


def test_deep_nesting_drops_nothing(page):
    source = "".join(f"{'  ' * depth}- w{depth}\n" for depth in range(40)) + "\nend"
    assert page(source).text.replace("-", "").split() == [*(f"w{n}" for n in range(40)), "end"]


def test_a_tag_in_prose_leaves_markdown_and_real_tags_working(page):
    shown = page("<script> 会**执行**\n\nif a<b and c>d, <b>stop</b>")
    assert [tag.text for tag in shown.select("strong, b")] == ["执行", "stop"]


def test_html_may_stand_around_markdown():
    shown = post_page(
        "<details><summary>More</summary>\n\n**a** <font color=red>b</font></details>\n\n"
        "<div align=center><img src=/a.png>"
    )
    assert shown.text.split() == ["More", "a", "b"]
    assert shown.select("details strong") and shown.select("div img")


def test_a_repeated_footnote_is_kept():
    shown = post_page("a[^1]\n\n[^1]: first\n\n[^1]: second")
    assert "first" in shown.select_one(".footnotes").text
    assert "[^1]: second" in shown.text


@pytest.mark.parametrize(
    ("source", "addresses"),
    [
        ("见http://a.org/x；或http://b.org/y！", ["http://a.org/x", "http://b.org/y"]),
        ("《https://a.org/x》“https://a.org/y”…", ["https://a.org/x", "https://a.org/y"]),
        ("打开https://a.org然后(https://a.org/x)也行", ["https://a.org", "https://a.org/x"]),
        ("https://a.org/wiki/锁_(计算机),很好", ["https://a.org/wiki/锁_(计算机)"]),
        ("**https://a.org/_x_/$a$/y**好", ["https://a.org/_x_/$a$/y"]),
        ("See http://localhost:8000/a?b=1.", ["http://localhost:8000/a?b=1"]),
        ("去www.a.org/x。写信给me@a.org。", ["http://www.a.org/x", "mailto:me@a.org"]),
        ("[https://a.org/x](/y) `https://a.org/z`", ["/y"]),
        ("build.sh lib.rs a.org Socket.IO logo@2x.png git@a.org:me/x.git", []),
    ],
)
def test_where_an_address_ends(page, source, addresses):
    assert [unquote(link["href"]) for link in page(source).select("a")] == addresses


def targets(source):
    shown = post_page(source)
    names = [unquote(link["href"][1:]) for link in shown.select("a[href]")]
    found = [shown.find(id=name) or shown.find(attrs={"name": name}) for name in names]
    return [tag and (tag.text or tag.parent.text) for tag in found]


def test_links_lead_to_headings_by_their_usual_names():
    links = ["配置-nginx", "c-tips", "h-c-plus-plus-tips", "Read_Me", "faq-1", "own", "comments"]
    source = " ".join(f"[x](#{name})" for name in links)
    source += "\n# 配置 Nginx\n# C++ tips\n# read_me\n# FAQ\n# FAQ?\n\n<a name=own></a>Here"
    assert targets(source) == [
        *["配置 Nginx", "C++ tips", "C++ tips", "read_me", "FAQ?", "Here", None]
    ]


def test_links_within_imported_html_still_lead_there():
    source = to_markdown(
        '<p><a href="#two">2</a> <a href="#n">n</a></p><h3 id="two">Second</h3>'
        '<ol><li id="n">Note</li></ol>'
    )
    assert targets(source) == ["Second", "Note"]


@pytest.mark.parametrize(
    ("source", "kind", "words"),
    [
        ("> [!WARNING]\n> **Hot**", "warning", ["Warning", "Hot"]),
        ("> [!tip] 先看这里\n>\n> - 一", "tip", ["先看这里", "一"]),
        ("> [!OTHER]\n> a", None, ["[!OTHER]", "a"]),
    ],
)
def test_callouts(page, source, kind, words):
    quote = page(source).blockquote
    assert quote.get("class") == (kind and ["callout", f"callout-{kind}"])
    assert quote.text.split() == words
