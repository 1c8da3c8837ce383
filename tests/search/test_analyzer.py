from collections import Counter
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hadoop.text import keys, words
from hadoop.text.dictionary import Dictionary
from hadoop.text.folding import fold, fold_with_starts
from hadoop.text.markup import visible_text
from hadoop.text.terms import Document, count_terms
from hadoop.text.tokens import units
from search.parsing import Phrase

PIECES = [
    "数据库",
    "機器",
    "锁",
    "は",
    "한",
    "Ｃ++",
    "node.js",
    "é",
    "ß",
    "runs",
    "8",
    "'s",
    *" ，.#\n",
]
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=12).map("".join)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("用Docker发布MySQL8集群", "用 docker 发布 mysql8 集群"),
        ("機器學習，裡面是什麼", "机器 学习 里面 是 什么"),
        ("Ｃａｆé cafe\u0301 STRASSE Straße Łódź", "cafe cafe strass strass lodz"),
        ("C++, C#, C and .NET; node.js.", "c++ c# c and .net node.js"),
        ("Django-4.2 snake_case Bob's running", "django 4.2 snake case bob run"),
        ("は ば", "は ば"),
        ("+++ … 😀 \x00", ""),
    ],
)
def test_words(text, expected):
    assert words(text) == expected.split()


def test_a_posts_terms_and_their_weights():
    terms = count_terms([Document(1, "死锁", ["Go"], "<p>数据库，锁 runs</p>")], Dictionary())
    expected = {
        **{"死": 3, "锁": 4, "死锁": 3, "数": 1, "据": 1, "库": 1},
        **{"数据": 1, "据库": 1, ("go",): 2, ("run",): 1, ("锁", "run"): 1},
    }
    others = {keys.spelling_key("go"): 2, keys.spelling_key("runs"): 1}
    others |= {keys.word_key(keys.term_key(w)): n for w, n in [("死锁", 3), ("数据库", 1)]}
    counted = dict(zip(terms.keys.tolist(), terms.counts.tolist(), strict=True))
    assert counted == {keys.term_key(term): n for term, n in expected.items()} | others
    assert terms.lengths.tolist() == [3 * 2 + 2 * 1 + 5]
    assert terms.spellings == Counter(go=1, runs=1)


@given(st.lists(texts, min_size=1, max_size=4))
def test_a_batch_holds_the_terms_that_a_query_looks_for(titles):
    terms = count_terms([Document(1, title, [], "") for title in titles], Dictionary())
    for place, title in enumerate(titles):
        held = set(terms.keys[terms.documents == place].tolist())
        assert held == set(count_terms([Document(1, title, [], "")], Dictionary()).keys.tolist())
        assert terms.lengths[place] == 3 * len(units(fold(title)))
        if phrase := Phrase.of(fold(title)):
            assert held >= {*phrase.terms.keys, *(keys.unit_key(u) for u in units(fold(title)))}


@given(texts)
def test_folded_places_lead_back_to_their_characters(text):
    folded, starts = fold_with_starts(text)
    assert [folded[a:b] for a, b in pairwise(starts)] == list(map(fold, text))


def test_dictionary_words_are_found_whole():
    dictionary = Dictionary(["B站", "A*", "雲原生", "云原生架构"])
    assert list(dictionary.find(fold("上B站学云原生架构，lab站 data* 与 A*"))) == [
        (1, "b站"),
        (4, "云原生架构"),
        (4, "云原生"),
        (23, "a*"),
    ]


def test_only_what_a_reader_sees_is_text():
    page = '<p>死<em>锁</em> <a href="/x" title="a>b">&lt;b&gt;</a></p><td>one</td><td>two</td>'
    assert visible_text(page) == "死锁 <b> one two"
