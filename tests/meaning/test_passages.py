import pytest
from hypothesis import given
from hypothesis import strategies as st

from blogrec.core.markdown import render
from blogrec.meaning import hub, text_model, vectors
from hadoop.meaning.passages import text_of
from hadoop.meaning.tokens import HubTokenizer, load_tokenizer
from tests.factories import command, make_post
from tests.meaning.looking import passages_of

MARKDOWN = r"""
## A *heading*

Call `fetch` on [the page](https://example.org/a), 见https://example.org/b。It costs $x^2$
&amp; more.[^1]

```python
secret = 1
```

$$\sum_i i$$

| one | two |
|---|---|
| 三 | `a_line_of_code(that_is_far_too_long_to_be_a_name)` |

[^1]: A note.
"""


def test_only_prose_is_read():
    assert text_of("The  title", "In short.", render(MARKDOWN).html).splitlines()[:6] == [
        "The title",
        "In short.",
        "A heading",
        "Call fetch on the page, 见 。It costs & more.",
        "one two",
        "三",
    ]


def test_a_title_that_opens_the_text_is_not_repeated():
    assert text_of("Rice is…", "", "<p>Rice is a grain.</p>") == "Rice is a grain."


@given(st.lists(st.sampled_from(["<b>", "<div>", "`", "$", "\n\n", "\x08", "&#1;"]) | st.text()))
def test_any_post_can_be_read(parts):
    assert text_of("Title", "", render("".join(parts)).html).startswith("Title")


@pytest.mark.parametrize(
    "sentence",
    [
        "The river {} runs past the old mill, and on to the sea. ",
        "第{}条河流经老磨坊，最后汇入大海。",
    ],
)
def test_a_short_post_is_covered_whole_in_passages_that_fit(db, real_model, sentence):
    sentences = [sentence.format(number) for number in range(40)]
    post = make_post("Rivers", body="".join(sentences))
    command("run_job", "meaning")
    found = passages_of(post)
    assert all(any(one.strip() in passage for passage in found) for one in sentences)
    assert found[0].startswith(sentences[0]) and {passage[-1] for passage in found} <= {".", "。"}
    assert all(40 <= text_model.current().count_tokens(passage) <= 126 for passage in found)


def test_a_long_post_gives_its_opening_and_a_spread_to_its_end(db, real_model):
    post = make_post(body=" ".join(f"This is sentence {number}." for number in range(2000)))
    command("run_job", "meaning")
    found = passages_of(post)
    assert len(found) == vectors.MOST_PASSAGES
    assert " ".join(found[:3]) in post.body
    assert found[-1].endswith("sentence 1999.")


@pytest.mark.parametrize("body", ["", "```\ncode\n```", "字" * 600, "x" * 3000, "word " * 400])
def test_text_without_sentences_is_embedded_too(db, real_model, body):
    post = make_post(body=body)
    command("run_job", "meaning")
    counts = [text_model.current().count_tokens(passage) for passage in passages_of(post)]
    assert 0 < max(counts) <= 126


def test_sentencepiece_gives_the_ids_of_the_models_own_tokenizer(model_folder, settings):
    theirs = HubTokenizer(hub.file_of(settings.TEXT_MODEL, "tokenizer.json", lambda *_: None))
    ours = load_tokenizer(model_folder)
    assert not isinstance(ours, HubTokenizer)
    for text in [
        "Hello, 世界！",
        " two  spaces\nand a line ",
        "ＦＵＬＬ ½ naïve 🦩𠀀",
        "繁體 C++",
        "",
    ]:
        assert ours(text) == theirs(text)
