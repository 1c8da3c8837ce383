"""Search with the real text model."""

import shutil

import pytest
from django.test import Client

from blogrec.blog.actions import update_post
from blogrec.core.registry import JOBS
from blogrec.meaning.models import PostVectors
from search.meaning import blend, signs
from tests.factories import make_post, make_user
from tests.search.asking import ask, found, rebuild, tick
from tests.search.test_visibility import HIDINGS

pytestmark = [pytest.mark.model, pytest.mark.django_db, pytest.mark.usefixtures("real_model")]

BREAD = "Knead the flour with water and yeast, let the dough rise, and bake it in a hot oven."
POSTS = {
    "Sourdough at home": BREAD,
    "Night sky": "With a small telescope you can watch the moons of Jupiter and distant galaxies.",
    "Saving up": "Put a part of each salary into an index fund, so that you can retire early.",
    "Calls that keep failing": "A circuit breaker stops them, and the circuit breaker then waits.",
    "第一次跑马拉松": "我每周训练四次，慢慢增加跑步的距离，终于跑完了四十二公里。",
    "养猫日记": "小猫每天早上都要吃鱼，然后在窗台上晒太阳睡觉。",
}
BAKING = "怎样在家里烤面包"


def embed():
    """As the 5-second task does, though a slow machine may need several turns."""
    for _ in range(3):
        JOBS["meaning"].refresh()
    tick()


@pytest.fixture
def posts(real_model):
    written = {title: make_post(title, body=body) for title, body in POSTS.items()}
    rebuild()
    return written


def test_a_query_finds_posts_in_the_other_language(posts):
    expected = {
        BAKING: ["Sourdough at home"],
        "天文观测": ["Night sky"],
        "how should I train for a long race": ["第一次跑马拉松"],
        **{query: ["养猫日记"] for query in ["kitten", "cats"]},
        "投资": ["Saving up"],
        "熔断器": ["Calls that keep failing"],
        "astronomy": ["Night sky"],
    }
    assert {query: found(query)[:1] for query in expected} == expected
    assert found("天文观测") == ["Night sky"]


def test_a_hit_shows_its_passage_and_says_why(posts):
    filler = "The committee met on Tuesday and approved the minutes of the last meeting. " * 20
    cats = "Our kitten purrs, chases mice and sleeps all day. Cats make lovely pets. " * 8
    make_post("Odds and ends", body=f"{filler}\n\n{cats}")
    embed()
    hits = {hit["title"]: hit for hit in ask("小猫喜欢抓老鼠和睡觉吗")["results"]}
    assert [hits[title]["found_by"] for title in ["养猫日记", "Odds and ends"]] == [
        "words",
        "meaning",
    ]
    assert "Our kitten purrs" in hits["Odds and ends"]["snippet"]
    for language, reason in [("en", "close in meaning"), ("zh-CN", "意思相近")]:
        client = Client(headers={"Accept-Language": language})
        assert client.get("/search/", {"q": BAKING}).text.count(reason) == 1
        assert reason not in client.get("/search/", {"q": "telescope"}).text


def test_nonsense_finds_nothing_and_slips_are_corrected(posts):
    make_post("❤", body="")
    embed()
    for query in ["asdfghjkl", "qwpo zxnb", "aaaaaaaa", "庋遤闚桍", "啊啊啊啊", "98761234", "😀"]:
        assert found(query) == [], query
    for slip, word in [("telescpe", "telescope"), ("jupitor", "jupiter")]:
        answer = ask(slip)
        assert (answer["did_you_mean"], answer["corrected"]) == (word, True)


def test_operators_and_symbols_stay_exact(posts):
    make_post("C# generics", body="Generic classes in the C# programming language.")
    make_post("Founded", body="The school was founded in 1911.")
    embed()
    for query in [
        *["C++", "C++ 泛型编程", "1902年", "astronom*", '"烤面包"'],
        *[f"{BAKING} -yeast", f'{BAKING} -"let the dough rise"', f'{BAKING} "rye"'],
    ]:
        assert not {"Sourdough at home", "C# generics", "Founded", "Night sky"} & {*found(query)}
    assert found(f'{BAKING} -"rise the dough"')[0] == "Sourdough at home"


def test_a_keyword_brings_few_posts_and_its_counts_hold(posts):
    for number in range(14):
        make_post(f"Loaf {number}", body=BREAD, category=["Even", "Odd"][number % 2])
    make_post("烘焙", body="今天学了烘焙。")
    rebuild()
    answer = ask("烘焙", page_size=50)
    assert (answer["count"], answer["results"][0]["title"]) == (11, "烘焙")
    for kind in ("category", "language"):
        for choice in answer["facets"][kind]:
            assert ask("烘焙", **{kind: choice["value"]})["count"] == choice["posts"]
    pages = [title for page in (1, 2, 3) for title in found("烘焙", page_size=4, page=page)]
    assert pages == [hit["title"] for hit in answer["results"]]
    assert sorted(found("烘焙", sort="date", page_size=50)) == sorted(pages)


def test_neither_filters_nor_hidden_posts_crowd_a_hit_out(posts, monkeypatch):
    monkeypatch.setattr(blend, "NEAREST", 2)
    question = "怎样用面粉和酵母揉面团，再放进烤箱烤面包"
    for _ in range(5):
        make_post("Dough", body=BREAD, status="draft")
    embed()
    assert found(question)[0] == "Sourdough at home"
    for category in ["Kitchen", "Bakery", "Pantry", "Cellar"]:
        make_post(category, body=BREAD, category=category)
    embed()
    assert ask(question)["has_more"]
    for category in ["Kitchen", "Bakery", "Pantry", "Cellar"]:
        assert found(question, category=category) == [category]


@pytest.mark.parametrize("hide", HIDINGS.values(), ids=HIDINGS)
def test_a_hidden_post_leaves_no_trace(hide):
    make_post("Cakes", body="Whisk eggs and sugar, fold in the flour, and bake it for an hour.")
    embed()
    without = ask(BAKING)
    assert without["count"] == 1
    secret = make_post("How to bake bread at home", body=BREAD, author=make_user("insider"))
    embed()
    assert found(BAKING)[0] == secret.title
    hide(secret)
    assert ask(BAKING) == without


def test_an_edit_hides_the_older_meaning_at_once_and_the_newer_follows(posts):
    sailing = "We raised the sails and steered the boat out of the harbor, onto the open sea."
    update_post(posts["Sourdough at home"], title="Away", body=sailing)
    assert "Away" not in found(BAKING)
    embed()
    assert "Away" not in found(BAKING)
    assert found("驾驶帆船出海") == ["Away"]


def test_a_post_without_vectors_is_not_buried(posts):
    make_post("Telescope", body="Which telescope to buy, and how to set the telescope up.")
    tick()
    assert found("telescope")[:2] == ["Telescope", "Night sky"]


@pytest.mark.parametrize("damage", [lambda path: path.unlink(), lambda path: path.write_text("x")])
def test_the_first_pass_does_without_its_file(posts, settings, monkeypatch, damage):
    monkeypatch.setattr(signs, "_POSTS_READ_AT_ONCE", len(POSTS) - 1)
    (path,) = settings.JOB_FOLDER.glob("search-index/*/signs-*")
    damage(path)
    assert found("kitten") == ["养猫日记"]
    assert found("天文观测") == ["Night sky"]
    assert found(BAKING)[0] == "Sourdough at home"


@pytest.mark.parametrize("trouble", ["removed", "damaged", "another"])
def test_without_a_model_that_fits_words_still_work(posts, settings, trouble):
    assert found("天文观测") == ["Night sky"]
    link = settings.MODEL_FOLDER / "current"
    if trouble == "another":
        PostVectors.objects.update(model_version="another")
    else:
        folder = link.resolve()
        link.unlink()
        if trouble == "damaged":
            shutil.copytree(folder, link, ignore=shutil.ignore_patterns("model.bin"))
    assert (found("天文观测"), found("telescope")) == ([], ["Night sky"])
