import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from blogrec.core.differences import compare

texts = st.lists(st.sampled_from(["a", "word ", "汉", "字。", "\n", "\n\n", "🎉", "x" * 300])).map(
    "".join
)


def marked(old, new):
    marks = {"same": "{}", "removed": "[-{}]", "added": "[+{}]", "skipped": "…"}
    return "".join(marks[kind].format(text) for kind, text in compare(old, new))


def both_texts(pieces):
    return tuple(
        "".join(p.text for p in pieces if p.kind != other) for other in ("added", "removed")
    )


@pytest.mark.parametrize(
    ("old", "new", "shown"),
    [
        (
            "今天天气很好，我们去公园。",
            "今天天气不错，我们去公园。",
            "今天天气[-很好][+不错]，我们去公园。",
        ),
        ("It is a red car today", "It is a blue van today", "It is a [-red car][+blue van] today"),
        ("We use cats here", "We use cast here", "We use [-cats][+cast] here"),
        ("一\n\n三\n", "一\n\n二\n\n三\n", "一\n\n[+二\n\n]三\n"),
        ("春天的花开了。", "昨夜的雨很大。", "[-春天的花开了。][+昨夜的雨很大。]"),
        ("", "new", "[+new]"),
        ("same", "same", ""),
    ],
)
def test_changes_are_shown_by_word_and_by_character(old, new, shown):
    assert marked(old, new) == shown


@given(texts, texts, texts)
def test_the_pieces_add_up_to_both_texts(shared, old, new):
    old, new = shared + old + shared, shared + new + shared
    assert old == new or both_texts(compare(old, new)) == (old, new)


@pytest.mark.parametrize("line_end", ["", "\n"])
def test_a_long_text_shows_only_what_is_near_its_changes(line_end):
    old = "".join(f"第{number}句话。{line_end}" for number in range(40_000))
    shown = marked(old, old.replace("第7句", "第七句").replace("第39000句话", "第39000句诗"))
    assert "第[-7][+七]句" in shown and "第39000句[-话][+诗]。" in shown
    assert len(shown) < 1000


def test_long_texts_with_nothing_in_common_are_shown_whole():
    old, new = ("".join(random.Random(seed).choices("天地玄黄", k=100_000)) for seed in (1, 2))
    assert compare(old, new) == [("removed", old), ("added", new)]
