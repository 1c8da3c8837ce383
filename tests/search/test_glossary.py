import pytest

from search.meaning.glossary import translations


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("如何避免死锁", ["deadlock"]),
        ("后缀自动机", ["suffix automaton"]),
        ("bloom filters and linked lists", ["布隆过滤器", "链表"]),
        ("sql注入", ["sql injection"]),
        ("合并发票", []),
        ("filter", []),
    ],
)
def test_terms_are_found_whole_and_the_longest_wins(query, expected):
    assert [each.phrases[0].text for each in translations(query)] == expected
