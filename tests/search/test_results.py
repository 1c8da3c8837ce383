import html
import re
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hadoop.text.dictionary import Dictionary
from search import queries
from search.parsing import Synonyms, parse
from search.snippets import Highlighter
from tests.factories import make_post, make_user
from tests.search.asking import ask, found, tick


def snippet(query, text):
    return Highlighter(parse(query, Dictionary(), Synonyms([]))).snippet(text)


def shown(marked):
    return html.unescape(re.sub("</?mark>", "", marked))


@pytest.mark.parametrize(
    ("query", "text", "expected"),
    [
        ("机器学习", "談機器學習。", "談<mark>機器學習</mark>。"),
        ("1902年", "创办时间：1902年，百年", "创办时间：<mark>1902年</mark>，百年"),
        ("run", "ﬁne… Running, brunch", "ﬁne… <mark>Running</mark>, brunch"),
        ("cafe", "ß cafe\u0301!", "ß <mark>cafe\u0301</mark>!"),
        ("dock mysql", "Ｄｏｃｋｅｒ与MySQL8", "<mark>Ｄｏｃｋｅｒ</mark>与<mark>MySQL8</mark>"),
        ("amp", "<b>amp</b> & co", "&lt;b&gt;<mark>amp</mark>&lt;/b&gt; &amp; co"),
        ("the fox -dog", "the fox, the dog", "the <mark>fox</mark>, the dog"),
        ("pointers", "a NullPointerException", "a Null<mark>Pointer</mark>Exception"),
        ("ElementById", "getElementById()", "<mark>getElementById</mark>()"),
        ("rm -rf", "rm -rf build", "<mark>rm</mark> <mark>-rf</mark> build"),
        ("c", "C, C++ and C#", "<mark>C</mark>, C++ and C#"),
    ],
)
def test_matches_are_marked_in_the_original_text(query, text, expected):
    assert snippet(query, text) == expected


def test_the_snippet_is_where_most_of_the_query_is():
    filler = "Nothing to see here. " * 40
    marked = snippet("otter river", f"otter otter otter. {filler}An otter in a river. {filler}")
    assert re.fullmatch(r"…[A-Z].*<mark>otter</mark> in a <mark>river</mark>.*…", marked)
    assert 250 < len(shown(marked)) <= 300


pieces = st.sampled_from(
    ["死锁", "Ｆｏｘ", "ﬁ", "é", "<b>", "&", '"', "-", "*", " ", "。", "x" * 90]
)
texts = st.lists(pieces | st.text(max_size=4), max_size=40).map("".join)


@given(texts, texts)
def test_any_snippet_is_a_short_escaped_piece_of_the_text(query, text):
    marked = snippet(query, text)
    assert "<" not in re.sub("</?mark>", "", marked)
    assert len(shown(marked)) <= 300
    assert shown(marked).strip("…") in text


@pytest.fixture
def teas(db):
    ann = make_user("ann", nickname="Ann Lee")
    for title, moment, fields in [
        ("Tea tea", (2023, 5, 1), {"category": "Food", "tags": ["Green Leaf", "hot"]}),
        (
            "Iced tea",
            (2024, 12, 31, 20),
            {"category": "Food", "tags": ["Green Leaf"], "author": ann},
        ),
        ("A long road to some tea", (2024, 6, 1), {"category": "Travel", "author": ann}),
        ("Coffee", (2024, 6, 1), {"category": "Food", "tags": ["hot"]}),
    ]:
        make_post(title, published_at=datetime(*moment, tzinfo=UTC), **fields)
    tick()


@pytest.mark.parametrize("most_listed", [5000, 1])
def test_filters_and_order(teas, settings, monkeypatch, most_listed):
    monkeypatch.setattr(queries, "_MOST_LISTED", most_listed)
    road = "A long road to some tea"
    assert found("tea") == ["Tea tea", "Iced tea", road]
    assert found("tea", sort="date") == ["Iced tea", road, "Tea tea"]
    assert (
        found("tea", category="food") == found("tea", tag="GREEN LEAF") == ["Tea tea", "Iced tea"]
    )
    assert found("tea", tag="green-leaf", author="ann") == ["Iced tea"]
    assert found("tea", tag="unknown") == []
    assert found("tea", since="2024-06-01", until="2024-12-31") == ["Iced tea", road]
    settings.TIME_ZONE = "Asia/Shanghai"
    assert found("tea", since="2025-01-01") == ["Iced tea"]
    assert len(found("tea", since="0001-01-01", until="9999-12-31")) == 3


def test_counts(teas):
    def counts(**filters):
        facets = ask("tea", **filters)["facets"]
        return {kind: [(c["name"], c["posts"]) for c in facets[kind]] for kind in facets}

    assert counts() == {
        "language": [("English", 3)],
        "category": [("Food", 2), ("Travel", 1)],
        "tag": [("Green Leaf", 2), ("hot", 1)],
        "author": [("Ann Lee", 2), ("writer", 1)],
        "year": [("2024", 2), ("2023", 1)],
    }
    assert counts(author="ann")["category"] == [("Food", 1), ("Travel", 1)]


def test_one_language_can_be_chosen(db, client):
    make_post("Redis notes", body="How we keep sessions in a cache.")
    make_post("Redis 笔记", body="我们如何把会话放在缓存里，以及为什么这样做。")
    tick()
    assert found("redis", language="en") == ["Redis notes"]
    assert found("redis", language="zh") == found("redis", language="zh-hans") == ["Redis 笔记"]
    assert 'href="?q=redis&amp;language=zh-hans"' in client.get("/search/?q=redis").text
    page = client.get("/search/?q=redis&language=zh").text
    assert "notes" not in page
    assert '<a href="?q=redis" rel="nofollow" aria-current="true"><span class="name">中文' in page


def test_pages_and_the_limit_on_results(teas):
    second = ask("tea", page_size=1, page=2)
    assert (second["count"], second["has_more"]) == (3, False)
    assert second["results"][0]["highlighted_title"] == "Iced <mark>tea</mark>"
    searcher = queries.Searcher(make_user())
    assert [searcher.search("tea", limit=n).is_cut_short for n in (2, 3)] == [True, False]


def test_a_phrase_search_stops_reading_and_says_so(teas, monkeypatch):
    monkeypatch.setattr(queries, "_CHECKED_AT_ONCE", 1)
    monkeypatch.setattr(queries, "MOST_CHARACTERS_READ", 1)
    make_post("Text of tea again")
    tick()
    answer = ask('"text of tea"')
    assert (answer["count"], answer["has_more"]) == (1, True)
